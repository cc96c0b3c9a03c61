#pragma once

#include "engine/trace/Trace.h"

#include <QString>

namespace heddle::ui {

/// What a lane's entries are positions in: Trace::launches, Trace::spans or Trace::hostSpans.
enum class LaneContent : std::uint8_t { Heading, Launches, GpuSpans, HostSpans };

/// One row of a whole program's timeline. Its entries are in order and do not overlap.
struct ProgramLane {
    /// A search reads `sampledEnds` first, which fits in the processor's cache where the spans do not.
    static constexpr std::size_t sampleStep = 16;

    LaneContent content = LaneContent::Heading;
    /// Empty for a lane that only holds what overlapped the one above.
    QString label;
    /// Counts the lanes under one label, from 0.
    std::uint32_t depth = 0;
    std::vector<std::uint32_t> entries;
    std::vector<Nanoseconds> sampledEnds;
};

/// Everything that a trace timed, by process. It takes four bytes a span.
struct ProgramLanes {
    TracePointer trace;
    std::vector<ProgramLane> lanes;
    /// One for each launch. That of an untraced launch is its call's.
    std::vector<TimeRange> extents;
    Nanoseconds length{};

    TimeRange rangeOf(LaneContent content, std::uint32_t entry) const;
};

/// O(spans log lanes).
ProgramLanes programLanesOf(const TracePointer& trace);

/// A lane as `forEachBlock` reads it.
struct ProgramLaneSpans {
    const ProgramLanes& program;
    const ProgramLane& lane;

    std::size_t size() const { return lane.entries.size(); }
    Nanoseconds startOf(std::size_t place) const { return program.rangeOf(lane.content, lane.entries[place]).start; }
    Nanoseconds endOf(std::size_t place) const { return program.rangeOf(lane.content, lane.entries[place]).end; }
    std::size_t firstEndingAfter(Nanoseconds time) const;
};

/// "Process 4711", or "The program" where the source has no id.
QString processTitle(const Trace& trace, Ref<ObservedProcess> process);

} // namespace heddle::ui
