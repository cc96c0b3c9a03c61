#pragma once

#include <chrono>
#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

namespace heddle {

using Nanoseconds = std::chrono::nanoseconds;

struct Bytes {
    std::uint64_t value = 0;

    auto operator<=>(const Bytes&) const = default;
    Bytes& operator+=(Bytes other);
};

/// Sums and products stop at the largest value, so that an absurd size in a file stays absurd.
std::uint64_t saturatingSum(std::uint64_t a, std::uint64_t b);
std::uint64_t saturatingProduct(std::uint64_t a, std::uint64_t b);
Bytes operator+(Bytes a, Bytes b);
Bytes operator*(Bytes size, std::uint64_t count);

double toMicroseconds(Nanoseconds time);

/// "640 ns", "120.7 µs", "3.25 ms", "1.20 s".
std::string formatTime(Nanoseconds time);
/// "4 B", "1.5 KiB", "4 MiB".
std::string formatBytes(Bytes size);
/// "1 node", "7 nodes".
std::string counted(std::uint64_t count, std::string_view noun);

} // namespace heddle
