#pragma once

#include "engine/analysis/Spread.h"
#include "engine/trace/Trace.h"

namespace heddle {

/// Of traced launches, each from its first start to its last end.
struct LaunchTimes {
    std::size_t traced = 0;
    std::size_t interrupted = 0;
    /// These are of the launches that were not interrupted.
    Spread spread;
    Nanoseconds shortest{};
    Nanoseconds p99{};
    Ref<ObservedLaunch> medianLaunch;
    /// These are of all.
    Nanoseconds longest{};
    Nanoseconds total{};
    Ref<ObservedLaunch> slowestLaunch;
};

struct GraphSummary {
    Ref<ObservedGraph> graph;
    /// The launches that the driver accepted, traced or not.
    std::size_t launches = 0;
    std::optional<LaunchTimes> times;
};

/// Graphs with the same topology, by process and then as they were made, and the figures of them all together.
struct ShapeGroup {
    std::vector<GraphSummary> graphs;
    std::size_t launches = 0;
    std::optional<LaunchTimes> times;
};

/// Equal for graphs with the same kinds of node, nesting and dependencies, whatever their kernels and arguments: what a
/// graph update needs.
std::uint64_t shapeOf(const Topology& topology);

/// Every graph of the trace, with the group that took the most GPU time first. O(spans + nodes + edges).
std::vector<ShapeGroup> graphsByShape(const Trace& trace);

/// Null if the groups lack the graph.
const GraphSummary* summaryOf(const std::vector<ShapeGroup>& groups, Ref<ObservedGraph> graph);

/// Traced or not, in order of time. Users know a launch by its place here, from 1.
std::vector<Ref<ObservedLaunch>> launchesOf(const Trace& trace, Ref<ObservedGraph> graph);

/// Whether it tells of graphs and not of their launches, as a dump does.
bool hasOnlyGraphs(const Trace& trace);

} // namespace heddle
