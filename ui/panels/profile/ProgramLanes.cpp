#include "ui/panels/profile/ProgramLanes.h"

#include "ui/widgets/Text.h"

#include <algorithm>
#include <map>
#include <queue>

namespace heddle::ui {
namespace {

/// Puts each entry in the first lane that is free at its start, which for nested ranges is their depth.
class LanePacker {
public:
    void add(std::uint32_t entry, TimeRange range) {
        for (; !m_busy.empty() && m_busy.top().first <= range.start; m_busy.pop()) {
            m_free.push(m_busy.top().second);
        }
        if (m_free.empty()) {
            m_free.push(m_lanes.size());
            m_lanes.emplace_back();
        }
        ProgramLane& lane = m_lanes[m_free.top()];
        lane.entries.push_back(entry);
        if (lane.entries.size() % ProgramLane::sampleStep == 0) {
            lane.sampledEnds.push_back(range.end);
        }
        m_busy.emplace(range.end, m_free.top());
        m_free.pop();
    }

    void moveTo(std::vector<ProgramLane>& lanes, LaneContent content, const QString& label) {
        for (std::uint32_t depth = 0; depth < m_lanes.size(); ++depth) {
            ProgramLane& lane = lanes.emplace_back(std::move(m_lanes[depth]));
            lane.content = content;
            lane.label = depth == 0 ? label : QString();
            lane.depth = depth;
            lane.entries.shrink_to_fit();
        }
    }

    bool isEmpty() const { return m_lanes.empty(); }

private:
    template <class T>
    using LeastFirst = std::priority_queue<T, std::vector<T>, std::greater<>>;

    std::vector<ProgramLane> m_lanes;
    LeastFirst<std::pair<Nanoseconds, std::size_t>> m_busy;
    LeastFirst<std::size_t> m_free;
};

struct DevicePackers {
    LanePacker launches;
    LanePacker inGraphs;
    LanePacker outside;
};

struct ThreadPackers {
    LanePacker ranges;
    LanePacker calls;
    std::size_t graphLaunches = 0;
};

struct ProcessPackers {
    std::map<std::uint32_t, DevicePackers> devices;
    std::map<Ref<ObservedThread>, ThreadPackers> threads;
};

using Packers = std::map<Ref<ObservedProcess>, ProcessPackers>;

void packGpuWork(ProgramLanes& program, Packers& packers) {
    const Trace& trace = *program.trace;
    const auto deviceOf = [&](const GpuSpan& span) -> DevicePackers& {
        const ObservedStream stream = span.stream ? trace[span.stream] : ObservedStream{};
        return packers[stream.process].devices[stream.device];
    };
    for (std::uint32_t index = 0; index < trace.spans.size(); ++index) {
        const GpuSpan& span = trace.spans[index];
        DevicePackers& device = deviceOf(span);
        (span.launch ? device.inGraphs : device.outside).add(index, {span.start, span.end});
        if (span.launch && trace[span.launch].spans.front().index == index) {
            device.launches.add(span.launch.index, program.extents[span.launch.index]);
        }
        program.length = std::max(program.length, span.end);
    }
}

void packHostWork(ProgramLanes& program, Packers& packers) {
    const Trace& trace = *program.trace;
    for (std::uint32_t index = 0; index < trace.hostSpans.size(); ++index) {
        const HostSpan& span = trace.hostSpans[index];
        ThreadPackers& thread =
            packers[span.thread ? trace[span.thread].process : Ref<ObservedProcess>{}].threads[span.thread];
        (span.kind == HostSpanKind::Range ? thread.ranges : thread.calls).add(index, {span.start, span.end});
        thread.graphLaunches += span.kind == HostSpanKind::GraphLaunch ? 1 : 0;
        program.length = std::max(program.length, span.end);
    }
}

QString threadTitle(const Trace& trace, Ref<ObservedThread> thread) {
    if (!thread) {
        return "Host";
    }
    return trace[thread].name.empty() ? QString("Thread %1").arg(trace[thread].id) : qt(trace[thread].name);
}

void addProcessLanes(ProgramLanes& program, Ref<ObservedProcess> process, ProcessPackers& packers) {
    const Trace& trace = *program.trace;
    auto& lanes = program.lanes;
    const QString command = process ? qt(trace[process].command).simplified() : QString();
    lanes.push_back({.label = processTitle(trace, process) + (command.isEmpty() ? "" : " · " + command)});
    for (auto& [ordinal, device] : packers.devices) {
        const QString gpu = packers.devices.size() > 1 ? QString(", GPU %1").arg(ordinal) : QString();
        device.launches.moveTo(lanes, LaneContent::Launches, "Launches" + gpu);
        device.inGraphs.moveTo(lanes, LaneContent::GpuSpans, "Their nodes");
        device.outside.moveTo(lanes, LaneContent::GpuSpans, (gpu.isEmpty() ? "Outside graphs" : "Outside") + gpu);
    }
    std::vector<std::pair<Ref<ObservedThread>, ThreadPackers*>> threads;
    threads.reserve(packers.threads.size());
    for (auto& [thread, packer] : packers.threads) {
        threads.emplace_back(thread, &packer);
    }
    std::ranges::stable_sort(threads, std::greater(), [](const auto& each) { return each.second->graphLaunches; });
    for (const auto& [thread, packer] : threads) {
        const QString title = threadTitle(trace, thread);
        const bool hasCalls = !packer->calls.isEmpty();
        packer->calls.moveTo(lanes, LaneContent::HostSpans, title);
        packer->ranges.moveTo(lanes, LaneContent::HostSpans, hasCalls ? "  its ranges" : title);
    }
}

} // namespace

TimeRange ProgramLanes::rangeOf(LaneContent content, std::uint32_t entry) const {
    if (content == LaneContent::GpuSpans) {
        return {trace->spans[entry].start, trace->spans[entry].end};
    }
    if (content == LaneContent::HostSpans) {
        return {trace->hostSpans[entry].start, trace->hostSpans[entry].end};
    }
    return extents[entry];
}

std::size_t ProgramLaneSpans::firstEndingAfter(Nanoseconds time) const {
    const std::size_t sample = std::ranges::upper_bound(lane.sampledEnds, time) - lane.sampledEnds.begin();
    const std::size_t first = sample * ProgramLane::sampleStep;
    // Counting, unlike halving, lets the processor fetch all these spans at once.
    std::size_t ended = 0;
    for (std::size_t place = first; place < std::min(first + ProgramLane::sampleStep, size()); ++place) {
        ended += endOf(place) <= time ? 1 : 0;
    }
    return first + ended;
}

ProgramLanes programLanesOf(const TracePointer& trace) {
    ProgramLanes program{.trace = trace};
    program.extents.reserve(trace->launches.size());
    for (const ObservedLaunch& launch : trace->launches) {
        const TimeRange call =
            launch.call ? TimeRange{(*trace)[launch.call].start, (*trace)[launch.call].end} : TimeRange{};
        program.extents.push_back(extentOf(*trace, launch).value_or(call));
    }
    Packers packers;
    packGpuWork(program, packers);
    packHostWork(program, packers);
    for (auto& [process, packer] : packers) {
        addProcessLanes(program, process, packer);
    }
    return program;
}

QString processTitle(const Trace& trace, Ref<ObservedProcess> process) {
    return process && trace[process].id != 0 ? QString("Process %1").arg(trace[process].id) : "The program";
}

} // namespace heddle::ui
