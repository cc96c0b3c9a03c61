#include "engine/layout/folding/Periods.h"

#include <set>

namespace heddle {
namespace {

/// Compares ranges in constant time, as polynomials modulo a Mersenne prime. Modulo 2^64, regular sequences collide.
class RangeHashes {
public:
    explicit RangeHashes(std::span<const Shape> items) : m_prefixes(items.size() + 1), m_powers(items.size() + 1, 1) {
        for (std::size_t index = 0; index < items.size(); ++index) {
            m_prefixes[index + 1] = (times(m_prefixes[index], base) + items[index] % prime) % prime;
            m_powers[index + 1] = times(m_powers[index], base);
        }
    }

    bool match(std::uint32_t a, std::uint32_t b, std::uint32_t length) const { return of(a, length) == of(b, length); }

private:
    static constexpr std::uint64_t prime = (std::uint64_t{1} << 61U) - 1;
    static constexpr std::uint64_t base = 0x1b873593cc9e2d51 % prime;

    static std::uint64_t times(std::uint64_t a, std::uint64_t b) {
        const __uint128_t product = static_cast<__uint128_t>(a) * b;
        return (static_cast<std::uint64_t>(product >> 61U) + (static_cast<std::uint64_t>(product) & prime)) % prime;
    }
    std::uint64_t of(std::uint32_t first, std::uint32_t length) const {
        return (m_prefixes[first + length] + prime - times(m_prefixes[first], m_powers[length])) % prime;
    }

    std::vector<std::uint64_t> m_prefixes;
    std::vector<std::uint64_t> m_powers;
};

/// The greatest length up to `maximum` that `holds`, in time logarithmic in that length.
template <class Holds>
std::uint32_t longestThat(std::uint32_t maximum, const Holds& holds) {
    std::uint32_t length = 0;
    std::uint32_t step = 1;
    for (; length + step <= maximum && holds(length + step); step *= 2) {
        length += step;
    }
    for (step /= 2; step > 0; step /= 2) {
        length += length + step <= maximum && holds(length + step) ? step : 0;
    }
    return length;
}

} // namespace

// The first period of any run holds a multiple of that period, so only those places need trying.
std::vector<PeriodicRun> periodicRuns(std::span<const Shape> items) {
    const auto count = static_cast<std::uint32_t>(items.size());
    const RangeHashes hashes(items);
    std::vector<PeriodicRun> runs;
    std::set<std::pair<std::uint32_t, std::uint32_t>> seen;
    for (std::uint32_t period = 1; period <= count / 2; ++period) {
        for (std::uint32_t at = 0; at + period < count; at += period) {
            if (items[at] != items[at + period]) {
                continue;
            }
            const std::uint32_t after = longestThat(
                count - at - period, [&](std::uint32_t length) { return hashes.match(at, at + period, length); });
            const std::uint32_t before = longestThat(
                at, [&](std::uint32_t length) { return hashes.match(at - length, at + period - length, length); });
            if (before + after >= period && seen.emplace(at - before, at + after + period).second) {
                runs.push_back({at - before, at + after + period, period});
            }
            at += after / period * period;
        }
    }
    return runs;
}

} // namespace heddle
