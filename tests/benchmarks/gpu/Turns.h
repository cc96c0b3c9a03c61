#pragma once

#include <functional>
#include <vector>

namespace heddle::test {

double medianOf(std::vector<double> values);

/// What two programs measured, a process at a time.
struct Turns {
    std::vector<double> own;
    std::vector<double> peer;

    /// Of the medians, as a share of the peer's.
    double difference() const;
    double standardError() const;
};

/// Goes on until the difference is known to 0.7%, whatever it is, for 7 to 48 turns. Both programs start from the same
/// processor, another each turn.
Turns takeTurns(const std::function<double()>& own, const std::function<double()>& peer);

} // namespace heddle::test
