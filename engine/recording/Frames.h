#pragma once

#include <optional>
#include <string>
#include <string_view>

/// A frame is a little-endian 32-bit length, a 32-bit CRC and that many bytes. The length's top bit marks zstd.
namespace heddle {

enum class Compression : bool { None, WhereItPays };

std::string makeFrame(std::string_view payload, Compression compression);

/// Takes the first frame off `bytes`. Nothing if it is not all there yet. Throws Error if it is damaged.
std::optional<std::string> takeFrame(std::string_view& bytes);

} // namespace heddle
