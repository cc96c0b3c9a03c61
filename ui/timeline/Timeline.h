#pragma once

#include "engine/analysis/Lanes.h"
#include "ui/model/Session.h"

namespace heddle::ui {

/// One traced launch, of the run or of its baseline.
struct Track {
    RunPointer run;
    std::shared_ptr<const TracedLaunch> launch;
    bool isBaseline = false;
    std::vector<SpanOverlap> overlaps;
    /// For each span, its place in Timeline::rows.
    std::vector<std::size_t> rowOfSpan;
    /// For the names of an observed graph's kernels. Null for a designed one.
    TracePointer trace;
    std::size_t graph = 0;

    const std::vector<Span>& spans() const { return launch->spans; }
    Kind kindOf(std::size_t span) const;
    QString nameOf(std::size_t span) const;
    std::span<const SpanOverlap> overlapsInto(std::size_t span) const;
    /// The span whose end let this one out of its wait.
    std::optional<std::size_t> awaitedBy(std::size_t span) const;
};

struct Row {
    std::size_t track = 0;
    Lane lane;
    QString label;
    /// Whether room is kept above it for the word "trigger", and below it for brackets.
    bool hasTriggers = false;
    bool hasBrackets = false;
    /// The row under which the overlaps that reach down to this one are bracketed: the last of its branch.
    std::size_t bracketRow = 0;
    /// From the top of the scrolled area.
    double top = 0;
    double height = 0;
    /// Sorted places in `lane.spans`.
    std::vector<std::size_t> selected;
    std::vector<std::size_t> hovered;
};

/// What a timeline shows, whatever its zoom.
struct Timeline {
    /// The run, then the baseline if it is another run and was traced. Empty if the run has no traced launch.
    std::vector<Track> tracks;
    std::vector<Row> rows;
    Nanoseconds length{};
    double height = 0;
    /// What it was made from.
    RunPointer run;
    RunPointer baseline;
    std::optional<std::size_t> launch;

    bool isCurrent(const Session& session) const {
        return run == session.trace.run() && baseline == session.trace.baseline() && launch == session.trace.launch();
    }
};

Timeline timelineOf(const Session& session);
/// Rows shrink, down to a limit, to fit the room.
void arrangeRows(Timeline& timeline, double room);
/// A child or conditional node lights up what is inside it, and an edge its two ends. O(spans + nodes).
void highlightRows(Timeline& timeline, const Session& session);

} // namespace heddle::ui
