#pragma once

#include "app/cli/Commands.h"
#include "engine/analysis/CompareRuns.h"
#include "engine/analysis/GraphList.h"
#include "engine/analysis/Idle.h"
#include "engine/analysis/KernelTotals.h"
#include "engine/analysis/MemoryUse.h"
#include "engine/analysis/Schedule.h"

namespace heddle::cli {

/// What a report says of someone else's program.
struct ProgramReport {
    TracePointer trace;
    std::vector<ShapeGroup> shapes;
    KernelTotals kernels;
    std::vector<IdlePeriod> idle;
    std::vector<IdleCause> idleCauses;
    MemoryUse memory;
    std::uint64_t spansOutsideGraphs = 0;
    /// One for each of Trace::launches: its place among its graph's, from 1.
    std::vector<std::uint32_t> launchNumbers;

    /// The graph that the report details. Its `graph` is none if the trace has no graphs.
    GraphSummary detailed;
    KernelTotals detailedKernels;

    bool knowsEdges() const { return detailed.graph && (*trace)[detailed.graph].edges != EdgeKnowledge::None; }
};

struct ComparedRun {
    std::string file;
    RunPointer run;
    /// One for each of its nodes, as `workOf` gives them.
    std::vector<std::string> works;
    RunComparison comparison;
};

struct WhatIfReport {
    /// "n3 2 times as fast".
    std::vector<std::string> changes;
    Estimate estimate;
};

/// What `report` and `run` print.
struct Report {
    GraphName graph;
    Bytes memoryPeak;
    /// Over every traced launch in the file. The time is unknown if there is none.
    std::optional<Nanoseconds> busy;
    std::uint64_t matchedSpans = 0;
    std::uint64_t unmatchedSpans = 0;

    /// Null for a document, and then the rest means nothing.
    RunPointer run;
    /// Of a designed graph's recording: what is missing from it.
    std::vector<std::string> warnings;
    RunAnalysis analysis;
    RunPointer baseline;
    std::optional<BaselineDifference> difference;

    /// From 1: the launch that the critical path, the slack and an estimate are of.
    std::optional<std::size_t> launch;
    /// Whether the user chose it, so that `run` holds no other.
    bool isOneLaunch = false;
    /// One for each node, or empty.
    std::vector<std::optional<NodeSlack>> slack;
    std::vector<std::string> memoryPlan;
    std::optional<ProgramReport> program;
    std::optional<ComparedRun> compared;
    std::optional<WhatIfReport> whatIf;
};

Report reportOn(const Document& document, const Graph& graph);
Report reportOn(const TracePointer& trace, Ref<ObservedGraph> graph);
/// Details this launch alone, in place of the median of all.
void narrowTo(Report& report, Ref<ObservedLaunch> launch, std::size_t number);

/// A kernel's brief name, or another node's kind.
std::string workOf(const Report& report, NodeIndex node);

std::string reportText(const Report& report);
void printReport(const Report& report, Format format);

} // namespace heddle::cli
