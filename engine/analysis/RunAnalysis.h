#pragma once

#include "engine/analysis/Overlap.h"
#include "engine/analysis/Spread.h"
#include "engine/trace/Run.h"

namespace heddle {

/// One node over all the traced launches in which it ran.
struct NodeTimes {
    /// Its time on the GPU in one launch, waiting included and iterations summed. For a child or conditional node,
    /// from the first start to the last end of what is inside; or, if a loop repeats it, the union of that.
    Spread duration;
    /// How often it ran in one launch (the median). For a child or conditional node, how often its bodies ran.
    std::uint32_t iterations = 1;
    /// The median non-overlapped time: how much the node lengthened the launch. Overlap counts once, so over the nodes
    /// of one launch's top level this sums to the time in which anything ran.
    Nanoseconds added{};
};

/// What the views and the report show of a run. Node indexes are those of Run::topology.
struct RunAnalysis {
    /// Of the untraced launches. Nothing in a recording that was cut before them.
    std::optional<Spread> total;
    /// From first start to last end of the traced launches, which tracing lengthens.
    std::optional<Spread> tracedTotal;
    /// The traced launch of median length, in Run::launches. Nothing if none was traced.
    std::optional<std::size_t> medianLaunch;

    /// One for each node; nothing for a node that never left a span.
    std::vector<std::optional<NodeTimes>> nodes;
    /// The longest median duration in `nodes`, to scale bars by.
    Nanoseconds longestNode{};
    /// Medians for each non-default edge and both of whose ends ran, sorted by `to` and then `from`.
    std::vector<Overlap> overlaps;

    /// Of the median launch, in order: the chain of dependencies that ended last. A child or conditional node is
    /// followed by the chain inside it.
    std::vector<NodeIndex> criticalPath;
    /// One for each node: its place in `criticalPath`, if it has one.
    std::vector<std::optional<std::uint32_t>> criticalStep;
    /// One for each node: the neighbour before it on the critical path, if it has one.
    std::vector<std::optional<NodeIndex>> criticalPredecessor;

    /// The union of the GPU's spans, so without host nodes, in the median launch.
    Nanoseconds busy{};
    /// Over all traced launches.
    std::uint64_t matchedSpans = 0;
    std::uint64_t unmatchedSpans = 0;

    const NodeTimes* timesOf(NodeIndex node) const { return nodes[node] ? &*nodes[node] : nullptr; }
    bool isCritical(NodeIndex node) const { return criticalStep[node].has_value(); }
    bool isCritical(NodeIndex from, NodeIndex to) const { return criticalPredecessor[to] == from; }
    /// These take O(log edges). Null if there is none.
    const Overlap* overlapOf(NodeIndex from, NodeIndex to) const;
    /// The longest overlap of the node with a producer: how long it ran beside, waited for and ran after that one.
    const Overlap* overlapInto(NodeIndex consumer) const;
};

/// O((spans + launches × (nodes + edges)) log spans).
RunAnalysis analyse(const Run& run);

/// A run against its baseline, by the medians of their untraced launches.
struct BaselineDifference {
    Nanoseconds baseline{};
    /// Negative if the run is the faster.
    Nanoseconds difference{};
    /// `difference` over `baseline`.
    double fraction = 0;
    /// Either median lies between the other's 5th and 95th percentiles, so the difference may be noise.
    bool withinSpread = false;
};

/// Nothing unless both have totals.
std::optional<BaselineDifference> compareWithBaseline(const RunAnalysis& run, const RunAnalysis& baseline);
/// "30.2 µs faster (−10.8%)", "1.0 µs slower (+0.4%), within the spread".
std::string describe(const BaselineDifference& difference);

} // namespace heddle
