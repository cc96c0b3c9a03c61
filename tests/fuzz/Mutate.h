#pragma once

#include <cstddef>
#include <cstdint>

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t maximum);

namespace heddle::fuzz {

/// Changes, drops or repeats one of the frames that follow a header, and mends its checksum, which would otherwise keep
/// nearly every mutation from the decoders. Now and then it changes the raw bytes instead. Returns the new size.
std::size_t mutateFrames(std::uint8_t* data, std::size_t size, std::size_t maximum, unsigned seed, std::size_t header);

} // namespace heddle::fuzz
