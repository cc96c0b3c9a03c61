#pragma once

#include "engine/formats/FileStream.h"
#include "engine/trace/Trace.h"

namespace heddle::importing {

/// What a trace says of where a span came from.
struct SpanOrigin {
    std::optional<std::uint64_t> correlation;
    /// Zero unless the trace is recent.
    std::uint64_t graph = 0;
    std::uint64_t node = 0;
    /// What the program called the node.
    Ref<std::string> label;

    /// CUPTI gives no correlation to work in the body of a conditional, which runs any number of times.
    bool isInBody() const { return correlation == 0U; }
};

/// One end of an arrow along a graph's edge: the end of the span that it leaves, or the start of the one that it
/// enters.
struct ArrowEnd {
    std::uint64_t arrow = 0;
    bool isHead = false;
    std::uint32_t device = 0;
    std::uint64_t stream = 0;
    Nanoseconds time{};
};

/// A Trace with launches but no graphs yet, and not sealed.
struct ChromeTrace {
    Trace trace;
    /// One for each span.
    std::vector<SpanOrigin> origins;
    /// For each launch, the positions of its spans, by start.
    std::vector<std::vector<std::uint32_t>> spansOfLaunch;
    std::vector<ArrowEnd> arrowEnds;
};

/// From PyTorch's profiler, or from Heddle's own export. `bracket` comes from findTraceEvents. Throws FileError.
ChromeTrace readTrace(FileStream& stream, std::size_t bracket);

/// From the name of a call of the runtime or the driver.
HostSpanKind kindOfCall(std::string_view name);

/// Ties each span to the call that launched it. It fills in launches, and the process of each stream.
void groupByLaunch(ChromeTrace& chrome, std::vector<std::pair<std::uint64_t, Ref<HostSpan>>> correlatedCalls);

/// Gives the node the span's label, unless it has one.
void takeLabel(const ChromeTrace& chrome, std::uint32_t span, NodeDetails& node);

/// Gives each traced launch that has no graph one that is made from its spans.
void rebuildGraphs(ChromeTrace& chrome);

/// The last part of that: gives the rebuilt graphs the edges that the trace's arrows show.
void addEdgesFromArrows(ChromeTrace& chrome);

} // namespace heddle::importing
