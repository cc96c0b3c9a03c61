#include "engine/analysis/Spread.h"

#include <algorithm>
#include <cmath>

namespace heddle {
namespace {

Nanoseconds percentile(const std::vector<Nanoseconds>& sorted, double fraction) {
    const double place = fraction * static_cast<double>(sorted.size() - 1);
    const auto below = static_cast<std::size_t>(place);
    const auto gap = sorted[std::min(below + 1, sorted.size() - 1)] - sorted[below];
    return sorted[below] + Nanoseconds(std::llround(static_cast<double>(gap.count()) * (place - std::floor(place))));
}

} // namespace

std::optional<Spread> spreadOf(std::vector<Nanoseconds> samples) {
    if (samples.empty()) {
        return std::nullopt;
    }
    std::ranges::sort(samples);
    return Spread{percentile(samples, 0.5), percentile(samples, 0.05), percentile(samples, 0.95), samples.size()};
}

std::optional<Nanoseconds> medianOf(std::vector<Nanoseconds> samples) {
    const auto spread = spreadOf(std::move(samples));
    return spread ? std::optional(spread->median) : std::nullopt;
}

std::string formatSpread(const Spread& spread) {
    std::string low = formatTime(spread.low);
    const std::string high = formatTime(spread.high);
    if (high.ends_with(low.substr(low.find(' ')))) {
        low.erase(low.find(' '));
    }
    return low + " to " + high;
}

} // namespace heddle
