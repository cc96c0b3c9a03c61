#pragma once

#include "engine/analysis/GraphList.h"
#include "engine/analysis/KernelTotals.h"
#include "engine/analysis/MemoryUse.h"
#include "engine/analysis/RunAnalysis.h"
#include "engine/analysis/Schedule.h"
#include "engine/analysis/Steps.h"
#include "engine/analysis/Tensors.h"

namespace heddle {

/// The analyses of a trace and of one of its graphs, each made once. Every table and sentence of a report takes its
/// figures from here.
struct Report {
    /// Null for a document, which has only `run`, with no launches, and `memoryPeak`.
    TracePointer trace;
    /// The graph that is detailed. Never null: it is empty if the trace has no graphs.
    RunPointer run;
    /// Of alloc nodes.
    Bytes memoryPeak;

    /// Of the whole trace. `busy` is unknown if nothing was traced.
    SpanTotals spans;
    std::optional<Nanoseconds> busy;
    std::vector<ShapeGroup> shapes;
    MemoryUse memory;
    std::vector<IdlePeriod> idle;
    std::optional<Steps> steps;

    /// Null unless the trace has tensors.
    std::shared_ptr<const GraphTensors> tensors;
    /// Of all the graph's traced launches.
    std::optional<LaunchTimes> times;
    /// Of the launches in `run`. A graph whose edges are unknown has no critical path.
    RunAnalysis analysis;
    KernelTotals kernels;
    /// The number of the launch that the critical path, the slack and an estimate are of.
    std::optional<std::size_t> launch;
    /// Whether it was chosen, so that `run` holds no other.
    bool isOneLaunch = false;
    /// One for each node.
    std::vector<std::optional<NodeSlack>> slack;

    RunPointer baseline;
    std::optional<BaselineDifference> difference;

    bool knowsEdges() const { return run->graph && (*trace)[run->graph].edges != EdgeKnowledge::None; }
};

Report reportOn(const Document& document, const Graph& graph);
Report reportOn(const TracePointer& trace, Ref<ObservedGraph> graph);
/// Details this launch of the graph alone, in place of the medians of all.
void narrowTo(Report& report, Ref<ObservedLaunch> launch);

} // namespace heddle
