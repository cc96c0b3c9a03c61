#pragma once

#include "engine/analysis/Idle.h"
#include "engine/analysis/Overlap.h"
#include "engine/trace/Trace.h"
#include "ui/model/TraceState.h"
#include "ui/timeline/Colouring.h"

#include <set>

namespace heddle::ui {

/// Here `producer` and `consumer` are positions in Trace::spans.
struct RowOverlap : SpanOverlap {
    /// In Timeline::rows: the two that hold them, and the one under which the overlap is bracketed.
    std::size_t upperRow = 0;
    std::size_t lowerRow = 0;
    std::size_t bracketRow = 0;
};

/// What some rows are taken from: a whole trace, or one launch of it.
struct Track {
    TracePointer trace;
    /// The time in the trace that lies at the axis's zero.
    Nanoseconds origin{};
    /// Of a whole trace: one for each launch. That of an untraced launch is its call's.
    std::vector<TimeRange> extents;
    /// Of a whole trace, by the launch that ends each.
    std::vector<IdlePeriod> idlePeriods;

    /// The rest is empty for a whole trace.
    RunPointer run;
    bool isBaseline = false;
    /// One for each of the launch's spans, as in Span.
    std::vector<std::uint32_t> iterations;
    /// By consumer.
    std::vector<RowOverlap> overlaps;

    /// Whether it has launches side by side whose distances were not measured. Only times within one mean anything.
    bool hasUnmeasuredGaps() const { return !run && !trace->knowsTimeBetweenLaunches(); }
};

/// What a row's entries are positions in: Trace::launches, Trace::spans or Trace::hostSpans.
enum class RowContent : std::uint8_t { Heading, Launches, GpuSpans, HostSpans };

/// One thing in a row. Its times are on the axis, and it is valid as long as its timeline.
struct Entry {
    const Track* track = nullptr;
    RowContent content = RowContent::GpuSpans;
    std::uint32_t index = 0;

    const Trace& trace() const { return *track->trace; }
    TimeRange range() const;
    /// The launch that it is, belongs to or made. O(launches) for a host span.
    Ref<ObservedLaunch> launch() const;
    /// These are null for an entry of another kind.
    const GpuSpan* gpuSpan() const { return content == RowContent::GpuSpans ? &trace().spans[index] : nullptr; }
    const HostSpan* hostSpan() const { return content == RowContent::HostSpans ? &trace().hostSpans[index] : nullptr; }

    /// The rest is empty unless it is a span that is tied to a node.
    Ref<ObservedGraph> graph() const;
    const Node* node() const { return graph() ? &trace()[graph()].topology.node(gpuSpan()->node.index) : nullptr; }
    PdlStamps stamps() const;
    /// These three are known only in the track of one launch.
    std::uint32_t iteration() const;
    std::span<const RowOverlap> overlaps() const;
    /// The span whose end let this one out of its wait.
    std::optional<Entry> awaited() const;

    Entry spanAt(std::size_t span) const { return {track, RowContent::GpuSpans, static_cast<std::uint32_t>(span)}; }
};

/// Pixels down a row.
struct RowSizes {
    double above = 0;
    double height = 0;
    double below = 0;
};

/// Its entries are in order and do not overlap. They take four bytes each.
struct Row {
    std::shared_ptr<const Track> track;
    RowContent content = RowContent::GpuSpans;
    /// Empty for a row that only holds what overlapped the one above.
    QString label;
    /// The least that can be read, and the most that is of use.
    RowSizes tight;
    RowSizes roomy;
    /// Whether room is kept above it for the word "trigger".
    bool hasTriggers = false;
    /// From the top of the scrolled area.
    double top = 0;
    double height = 0;
    std::vector<std::uint32_t> entries;
    /// The end of every 16th entry. A search reads these first, which fit in the processor's cache where spans do not.
    std::vector<Nanoseconds> sampledEnds;

    void add(std::uint32_t entry, Nanoseconds end);
    Entry operator[](std::size_t place) const { return {track.get(), content, entries[place]}; }
    std::size_t firstEndingAfter(Nanoseconds time) const;
};

/// In Timeline::rows, up to but without `last`.
struct RowRange {
    std::size_t first = 0;
    std::size_t last = 0;
};

/// The spans of some nodes.
struct Highlight {
    /// In the rows of one launch: each as its row and its place in that, sorted.
    std::vector<std::pair<std::size_t, std::size_t>> places;
    /// A whole trace has too many spans to list, so each is looked up when it is drawn.
    Ref<ObservedGraph> graph;
    std::vector<bool> nodes;
};

/// What a timeline shows, whatever its zoom.
struct Timeline {
    /// A whole trace; or a launch, and then its baseline's.
    std::vector<std::shared_ptr<const Track>> tracks;
    std::vector<Row> rows;
    /// A time at which all the rows of one of these are empty is a gap.
    std::vector<RowRange> gapRows;
    Colouring colouring;
    Nanoseconds length{};
    double height = 0;
    Highlight selected;
    Highlight hovered;
};

/// Rows shrink, down to a limit, to fit the room.
void arrangeRows(Timeline& timeline, double room);
/// A child or conditional node lights up what is inside it. O(nodes), plus the spans of one launch.
Highlight highlightOf(const Timeline& timeline, const TraceState& state, const std::set<NodeId>& ids);

} // namespace heddle::ui
