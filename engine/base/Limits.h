#pragma once

#include <cstdint>

/// What Heddle refuses to read, so that no file can exhaust the machine.
namespace heddle::limits {

inline constexpr std::uint64_t nodes = 2'000'000;
inline constexpr std::uint64_t nesting = 64;
inline constexpr std::uint64_t inputBytes = std::uint64_t{8} << 30U;
inline constexpr std::uint64_t spans = 100'000'000;

} // namespace heddle::limits
