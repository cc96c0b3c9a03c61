#pragma once

#include "engine/analysis/RunAnalysis.h"
#include "engine/trace/Trace.h"

/// A graph's nodes and time by the code that made them. Times are sums of the nodes' median non-overlapped times.
namespace heddle {

enum class SourceGrouping : std::uint8_t { Function, Line, Operator };

struct SourceTotal {
    /// Empty for the nodes of which it is not known.
    std::string name;
    /// Of its first node. None for an operator.
    Ref<Frame> frame;
    std::vector<NodeIndex> nodes;
    Nanoseconds added{};
};

/// Each node counts once, for its innermost frame that is not plumbing. The most time comes first, and then the most
/// nodes. Empty if the graph has no source.
std::vector<SourceTotal> totalsBySource(const Run& run, const RunAnalysis& analysis, SourceGrouping grouping);

struct FlameGraph {
    /// A function with all that it called, under one chain of callers; or last of all an operator.
    struct Box {
        std::string name;
        /// None for an operator.
        Ref<Frame> frame;
        std::uint32_t depth = 0;
        /// A range of `nodes`.
        std::size_t first = 0;
        std::size_t count = 0;
    };

    std::vector<NodeIndex> nodes;
    /// The time of the nodes before each of those, and then of all.
    std::vector<Nanoseconds> timeBefore;
    /// A caller comes before its callees.
    std::vector<Box> boxes;

    std::span<const NodeIndex> nodesOf(const Box& box) const { return std::span(nodes).subspan(box.first, box.count); }
    Nanoseconds timeOf(const Box& box) const { return timeBefore[box.first + box.count] - timeBefore[box.first]; }
};

/// O(nodes log nodes + the frames of distinct stacks).
FlameGraph flameGraphOf(const Run& run, const RunAnalysis& analysis, bool withPlumbing);

} // namespace heddle
