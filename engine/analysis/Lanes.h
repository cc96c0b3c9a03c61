#pragma once

#include "engine/trace/Events.h"

#include <queue>

namespace heddle {

/// Takes intervals by start, and gives each the lowest row that is free.
class RowPacker {
public:
    std::uint32_t place(Nanoseconds start, Nanoseconds end);

private:
    template <class T>
    using LowestFirst = std::priority_queue<T, std::vector<T>, std::greater<>>;

    LowestFirst<std::pair<Nanoseconds, std::uint32_t>> m_taken;
    LowestFirst<std::uint32_t> m_free;
};

enum class LaneGroup : std::uint8_t { Copies, Kernels, Host, Unmatched };

/// One row of a timeline.
struct Lane {
    LaneGroup group = LaneGroup::Kernels;
    /// Counts the group's branches that ran side by side, from 0.
    std::uint32_t branch = 0;
    /// Above 0 for spans that began before an earlier span of their branch had ended.
    std::uint32_t depth = 0;
    /// Positions in TracedLaunch::spans, by start. They overlap by no more than the timer's noise.
    std::vector<std::size_t> spans;
};

/// A chain of dependent nodes stays in one lane, and chains that never ran together share one. The driver's stream
/// ids play no part: overlapping kernels share them. O(nodes + edges + spans log spans).
std::vector<Lane> lanesOf(const Topology& topology, const TracedLaunch& launch);

} // namespace heddle
