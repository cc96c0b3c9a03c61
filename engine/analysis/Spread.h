#pragma once

#include "engine/base/Units.h"

#include <optional>
#include <vector>

namespace heddle {

/// The median of some measured times, with their 5th and 95th percentiles.
struct Spread {
    Nanoseconds median{};
    Nanoseconds low{};
    Nanoseconds high{};
    std::size_t samples = 0;

    bool operator==(const Spread&) const = default;
};

/// Interpolates between neighbouring samples. Nothing if there are none.
std::optional<Spread> spreadOf(std::vector<Nanoseconds> samples);
std::optional<Nanoseconds> medianOf(std::vector<Nanoseconds> samples);

/// "120.6 to 121.9 µs", or "980 ns to 1.2 µs".
std::string formatSpread(const Spread& spread);

} // namespace heddle
