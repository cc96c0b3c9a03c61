#include "ui/timeline/Rows.h"

#include "engine/analysis/Lanes.h"
#include "ui/timeline/TimelineText.h"
#include "ui/widgets/Text.h"

#include <map>

namespace heddle::ui {
namespace {

constexpr RowSizes tightInLaunch{0, 19, 3};
constexpr RowSizes roomyInLaunch{0, 30, 10};
constexpr RowSizes tightInBaseline{4, 17, 2};
constexpr RowSizes roomyInBaseline{18, 22, 4};
constexpr RowSizes tightInProgram{3, 18, 1};
constexpr RowSizes roomyInProgram{4, 24, 1};

/// The rows under one label. Each entry goes into the first that is free at its start, which for nested ranges is
/// their depth.
class RowStack {
public:
    void add(std::uint32_t entry, TimeRange range) {
        const std::size_t depth = m_packer.place(range.start, range.end);
        (depth == m_rows.size() ? m_rows.emplace_back() : m_rows[depth]).add(entry, range.end);
    }

    bool isEmpty() const { return m_rows.empty(); }

    /// The rows join the timeline's last track.
    RowRange moveTo(Timeline& timeline, RowContent content, const QString& label) {
        constexpr std::size_t maxLabelledBranches = 3;
        const auto& track = timeline.tracks.back();
        for (std::size_t depth = 0; depth < m_rows.size(); ++depth) {
            Row& row = timeline.rows.emplace_back(std::move(m_rows[depth]));
            row.track = track;
            row.content = content;
            row.tight = track->isBaseline ? tightInBaseline : tightInProgram;
            row.roomy = track->isBaseline ? roomyInBaseline : roomyInProgram;
            if (depth == 0) {
                row.label = label;
            } else {
                row.tight.above = row.roomy.above = 0;
            }
            if (depth >= maxLabelledBranches && content != RowContent::HostSpans && !track->isBaseline) {
                row.tight.height = row.roomy.height = 4;
            }
            row.entries.shrink_to_fit();
            timeline.length = std::max(timeline.length, row[row.entries.size() - 1].range().end);
        }
        return {timeline.rows.size() - m_rows.size(), timeline.rows.size()};
    }

private:
    RowPacker m_packer;
    std::vector<Row> m_rows;
};

QString laneLabel(const Lane& lane) {
    constexpr std::array groups{"Memory", "Kernels", "Host", "Unmatched"};
    if (lane.depth != 0) {
        return "  overlapped";
    }
    const QString group = groups.at(static_cast<std::size_t>(lane.group));
    return lane.branch == 0 ? group : QString("%1, branch %2").arg(group).arg(lane.branch + 1);
}

void addBranchRows(Timeline& timeline, Track& track, const ObservedLaunch& launch, const TracedLaunch& traced) {
    const std::vector<Lane> lanes = lanesOf(track.run->topology, traced);
    auto& rows = timeline.rows;
    rows.assign(lanes.size(), {.track = timeline.tracks.back(), .tight = tightInLaunch, .roomy = roomyInLaunch});
    std::vector<std::size_t> rowOfSpan(traced.spans.size());
    for (std::size_t row = 0; row < lanes.size(); ++row) {
        rows[row].label = laneLabel(lanes[row]);
        for (const std::size_t span : lanes[row].spans) {
            rowOfSpan[span] = row;
            rows[row].add(launch.spans[span].index, traced.spans[span].end);
            timeline.length = std::max(timeline.length, traced.spans[span].end);
        }
    }
    for (RowOverlap& overlap : track.overlaps) {
        std::tie(overlap.upperRow, overlap.lowerRow) =
            std::minmax(rowOfSpan[overlap.producer], rowOfSpan[overlap.consumer]);
        // A bracket goes under the last row of its branch.
        overlap.bracketRow = overlap.lowerRow;
        while (overlap.bracketRow + 1 < lanes.size() && lanes[overlap.bracketRow + 1].depth != 0) {
            ++overlap.bracketRow;
        }
        if (overlap.times.overlap > Nanoseconds{}) {
            rows[overlap.bracketRow].tight.below = 30;
            rows[overlap.bracketRow].roomy.below = 42;
        }
        if (Row& row = rows[rowOfSpan[overlap.producer]]; overlap.times.trigger) {
            row.hasTriggers = true;
            row.tight.above = 15;
            row.roomy.above = 18;
        }
    }
    rows.front().tight.above += 4;
    rows.front().roomy.above += 14;
}

/// The first is the launch on show, and the second its baseline.
void addLaunch(Timeline& timeline, const RunPointer& run, const ObservedLaunch& launch) {
    const Trace& trace = *run->trace;
    const TracedLaunch traced = tracedLaunchOf(trace, launch);
    const auto track = std::make_shared<Track>(Track{.trace = traceOf(run),
                                                     .origin = trace[launch.spans.front()].start,
                                                     .run = run,
                                                     .isBaseline = !timeline.tracks.empty()});
    timeline.tracks.push_back(track);
    std::ranges::transform(traced.spans, std::back_inserter(track->iterations), &Span::iteration);
    for (const SpanOverlap& overlap : overlapsIn(run->document, run->topology, traced)) {
        track->overlaps.push_back({overlap});
    }
    if (track->isBaseline) {
        RowStack stack;
        for (std::size_t span = 0; span < traced.spans.size(); ++span) {
            stack.add(launch.spans[span].index, {traced.spans[span].start, traced.spans[span].end});
        }
        timeline.gapRows.push_back(stack.moveTo(timeline, RowContent::GpuSpans, "Baseline"));
    } else {
        addBranchRows(timeline, *track, launch, traced);
        timeline.gapRows.push_back({0, timeline.rows.size()});
    }
    // Until here they have counted within the launch.
    for (RowOverlap& overlap : track->overlaps) {
        overlap.producer = launch.spans[overlap.producer].index;
        overlap.consumer = launch.spans[overlap.consumer].index;
    }
}

struct DeviceRows {
    RowStack launches;
    RowStack inGraphs;
    RowStack outside;
};

struct ThreadRows {
    QString title;
    RowStack ranges;
    RowStack calls;
    std::size_t graphLaunches = 0;
};

struct ProcessRows {
    std::map<std::uint32_t, DeviceRows> devices;
    std::map<Ref<ObservedThread>, ThreadRows> threads;
};

std::map<Ref<ObservedProcess>, ProcessRows> rowsByProcess(const Track& track) {
    const Trace& trace = *track.trace;
    std::map<Ref<ObservedProcess>, ProcessRows> processes;
    for (std::uint32_t index = 0; index < trace.spans.size(); ++index) {
        const GpuSpan& span = trace.spans[index];
        const ObservedStream stream = span.stream ? trace[span.stream] : ObservedStream{};
        DeviceRows& device = processes[stream.process].devices[stream.device];
        (span.launch ? device.inGraphs : device.outside).add(index, {span.start, span.end});
        if (span.launch && trace[span.launch].spans.front().index == index) {
            device.launches.add(span.launch.index, track.extents[span.launch.index]);
        }
    }
    for (std::uint32_t index = 0; index < trace.hostSpans.size(); ++index) {
        const HostSpan& span = trace.hostSpans[index];
        ThreadRows& thread =
            processes[span.thread ? trace[span.thread].process : Ref<ObservedProcess>{}].threads[span.thread];
        if (thread.title.isEmpty()) {
            thread.title = threadTitle(trace, span.thread);
        }
        (span.kind == HostSpanKind::Range ? thread.ranges : thread.calls).add(index, {span.start, span.end});
        thread.graphLaunches += span.kind == HostSpanKind::GraphLaunch ? 1 : 0;
    }
    return processes;
}

void addProcess(Timeline& timeline, const QString& heading, ProcessRows& process) {
    timeline.rows.push_back({timeline.tracks.back(), RowContent::Heading, heading, tightInProgram, roomyInProgram});
    for (auto& [ordinal, device] : process.devices) {
        const QString gpu = process.devices.size() > 1 ? QString(", GPU %1").arg(ordinal) : QString();
        timeline.gapRows.push_back(device.launches.moveTo(timeline, RowContent::Launches, "Launches" + gpu));
        timeline.gapRows.push_back(device.inGraphs.moveTo(timeline, RowContent::GpuSpans, "Their nodes"));
        device.outside.moveTo(timeline, RowContent::GpuSpans, (gpu.isEmpty() ? "Outside graphs" : "Outside") + gpu);
    }
    std::multimap<std::size_t, ThreadRows*, std::greater<>> busiestFirst;
    for (auto& [ref, thread] : process.threads) {
        busiestFirst.emplace(thread.graphLaunches, &thread);
    }
    for (const auto& [launches, thread] : busiestFirst) {
        const QString rangesLabel = thread->calls.isEmpty() ? thread->title : "  its ranges";
        thread->calls.moveTo(timeline, RowContent::HostSpans, thread->title);
        thread->ranges.moveTo(timeline, RowContent::HostSpans, rangesLabel);
    }
}

Ref<ObservedLaunch> medianLaunchOf(const RunPointer& run, const RunAnalysis* analysis) {
    return run && analysis->medianLaunch ? run->launches[*analysis->medianLaunch] : Ref<ObservedLaunch>{};
}

} // namespace

Ref<ObservedLaunch> shownLaunchOf(const TraceState& state) {
    return state.run() && state.launch() ? Ref<ObservedLaunch>{static_cast<std::uint32_t>(*state.launch())}
                                         : medianLaunchOf(state.run(), state.analysis());
}

Timeline launchTimelineOf(const TraceState& state) {
    Timeline timeline;
    const auto add = [&](const RunPointer& run, Ref<ObservedLaunch> launch) {
        if (launch && !(*run->trace)[launch].spans.empty()) {
            addLaunch(timeline, run, (*run->trace)[launch]);
        }
    };
    add(state.run(), shownLaunchOf(state));
    if (!timeline.rows.empty() && state.baseline() != state.run()) {
        add(state.baseline(), medianLaunchOf(state.baseline(), state.baselineAnalysis()));
    }
    return timeline;
}

Timeline programTimelineOf(const TracePointer& trace) {
    const auto track = std::make_shared<Track>(Track{trace});
    track->extents.reserve(trace->launches.size());
    for (const ObservedLaunch& launch : trace->launches) {
        const TimeRange call =
            launch.call ? TimeRange{(*trace)[launch.call].start, (*trace)[launch.call].end} : TimeRange{};
        track->extents.push_back(extentOf(*trace, launch).value_or(call));
    }
    track->idlePeriods = idlePeriodsOf(*trace);
    std::ranges::sort(track->idlePeriods, {}, &IdlePeriod::after);
    Timeline timeline{.tracks = {track}};
    for (auto& [process, rows] : rowsByProcess(*track)) {
        addProcess(timeline, headingOf(*trace, process), rows);
    }
    return timeline;
}

} // namespace heddle::ui
