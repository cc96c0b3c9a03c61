#pragma once

#include "engine/trace/Events.h"
#include "engine/trace/Ref.h"

#include <memory>

namespace heddle {

struct Trace;
struct ObservedGraph;
struct ObservedLaunch;
using TracePointer = std::shared_ptr<const Trace>;

/// The traced launches of one graph of a trace: those of one press of Run, or those that a program made.
struct Run {
    /// A RunPointer keeps it alive.
    const Trace* trace = nullptr;
    Ref<ObservedGraph> graph;
    /// In order of time, and without those that were interrupted.
    std::vector<Ref<ObservedLaunch>> launches;
    DeviceInfo device;
    /// Span::node indexes `topology`.
    Document document;
    Topology topology;

    /// The rest is empty unless Heddle ran the graph.
    RunStarted started;
    std::optional<Updated> update;
    /// Of untraced launches.
    std::vector<Nanoseconds> totals;
    std::vector<BufferContents> buffers;
    std::vector<Logged> log;
    /// For a snapshot.
    std::optional<ReplayChecked> replay;
    /// In a lesson's recording of a snapshot: the latest answers to its questions.
    std::optional<DebugAnswer> answer;
    std::optional<NodeInspected> inspected;
    std::uint64_t droppedRecords = 0;
    /// False for the last run of a recording that was cut short.
    bool complete = false;

    /// The spans of `launches[position]`. O(spans + nodes).
    TracedLaunch launch(std::size_t position) const;
    const BufferContents* find(const BufferName& name) const;
};

using RunPointer = std::shared_ptr<const Run>;

/// Null for no graph. Past `maxSpans`, a program's run takes launches at even intervals, with the slowest always among
/// them. Where the trace has no edge types, an edge whose kernels overlapped is programmatic in the run.
RunPointer runOf(const TracePointer& trace, Ref<ObservedGraph> graph, std::size_t maxSpans = 500'000);
/// The last that Heddle made. Null in a program's trace.
RunPointer latestRun(const TracePointer& trace);

inline TracePointer traceOf(const RunPointer& run) {
    return {run, run->trace};
}

} // namespace heddle
