#include "tests/benchmarks/gpu/Turns.h"

#include "tests/benchmarks/gpu/Processors.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace heddle::test {
namespace {

/// As it is for a normal distribution: π/2 times that of the mean.
double varianceOfMedian(const std::vector<double>& values) {
    const auto count = static_cast<double>(values.size());
    const double mean = std::reduce(values.begin(), values.end()) / count;
    double squares = 0;
    for (const double value : values) {
        squares += (value - mean) * (value - mean);
    }
    return std::numbers::pi / 2 * squares / (count - 1) / count;
}

} // namespace

double medianOf(std::vector<double> values) {
    std::ranges::sort(values);
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

double Turns::difference() const {
    return medianOf(own) / medianOf(peer) - 1;
}

double Turns::standardError() const {
    return std::sqrt(varianceOfMedian(own) + varianceOfMedian(peer)) / medianOf(peer);
}

Turns takeTurns(const std::function<double()>& own, const std::function<double()>& peer) {
    constexpr std::size_t fewest = 7;
    constexpr std::size_t most = 48;
    constexpr double wantedError = 0.007;
    Turns turns;
    for (std::size_t turn = 0; turn < fewest || (turn < most && turns.standardError() > wantedError); ++turn) {
        visitProcessor(turn);
        turns.peer.push_back(peer());
        visitProcessor(turn);
        turns.own.push_back(own());
    }
    return turns;
}

} // namespace heddle::test
