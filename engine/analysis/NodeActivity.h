#pragma once

#include "engine/trace/Events.h"

namespace heddle {

/// Takes spans by start, and says how much of each no earlier one covers: its non-overlapped time.
class Coverage {
public:
    Nanoseconds add(const auto& span) {
        const Nanoseconds from = std::max(span.start, m_until);
        m_until = std::max(from, span.end);
        return m_until - from;
    }

private:
    Nanoseconds m_until = Nanoseconds::min();
};

/// What one node did in one launch. A child or conditional node did what the nodes inside it did.
struct NodeActivity {
    /// Zero if it left no span, and then the rest means nothing.
    std::uint32_t executions = 0;
    Nanoseconds start{};
    Nanoseconds end{};
    /// As in NodeTimes.
    Nanoseconds duration{};
    Nanoseconds added{};
};

/// One for each node. O(spans × nesting + nodes).
std::vector<NodeActivity> activityIn(const Topology& topology, const TracedLaunch& launch);

/// From the first start to the last end.
Nanoseconds lengthOf(const TracedLaunch& launch);
/// The union of the spans that ran on the GPU.
Nanoseconds busyTimeOf(const TracedLaunch& launch);

} // namespace heddle
