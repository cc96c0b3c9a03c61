#include "engine/formats/chrome/TraceTracks.h"

#include "engine/analysis/Lanes.h"

#include <fmt/format.h>

#include <map>
#include <set>

namespace heddle {
namespace {

class TrackPlanner {
public:
    explicit TrackPlanner(const Trace& trace) : m_trace(trace) {}

    TraceTracks plan() && {
        for (const ObservedProcess& process : m_trace.processes) {
            m_result.groups.push_back(process.command.empty() ? "Process" : process.command);
        }
        placeHostSpans();
        placeGpuSpans();
        return std::move(m_result);
    }

private:
    /// A lane, and as many tracks as its overlaps need.
    struct Rows {
        std::uint32_t group = 0;
        std::string name;
        std::set<std::uint32_t> free;
        std::multimap<Nanoseconds, std::uint32_t> busyUntil;
    };

    std::uint32_t addTrack(std::uint32_t group, const std::string& name, std::size_t earlier) {
        m_result.tracks.push_back({group, earlier == 0 ? name : fmt::format("{} (overlap {})", name, earlier)});
        return m_result.tracks.size() - 1;
    }

    void placeHostSpans() {
        struct Stack {
            std::uint32_t track = 0;
            std::vector<Nanoseconds> ends;
        };
        std::map<Ref<ObservedThread>, std::vector<Stack>> stacks;
        m_result.ofHostSpan.reserve(m_trace.hostSpans.size());
        for (const HostSpan& span : m_trace.hostSpans) {
            std::vector<Stack>& own = stacks[span.thread];
            auto fit = std::ranges::find_if(own, [&](Stack& stack) {
                while (!stack.ends.empty() && stack.ends.back() <= span.start) {
                    stack.ends.pop_back();
                }
                return stack.ends.empty() || span.end <= stack.ends.back();
            });
            if (fit == own.end()) {
                const ObservedThread thread = span.thread ? m_trace[span.thread] : ObservedThread{};
                const std::string name = thread.name.empty() ? fmt::format("thread {}", thread.id) : thread.name;
                fit = own.insert(fit, {addTrack(thread.process ? thread.process.index : 0, name, own.size()), {}});
            }
            fit->ends.push_back(span.end);
            m_result.ofHostSpan.push_back(fit->track);
        }
    }

    Rows& rowsFor(const GpuSpan& span, const std::string& lane) {
        const ObservedStream stream = span.stream ? m_trace[span.stream] : ObservedStream{};
        const auto [device, isNew] = m_devices.try_emplace({stream.process, stream.device}, m_result.groups.size());
        if (isNew) {
            const ObservedProcess process = stream.process ? m_trace[stream.process] : ObservedProcess{};
            const std::string model = stream.device < process.devices.size() ? process.devices[stream.device].name : "";
            m_result.groups.push_back(
                fmt::format("GPU {}{}{}{}", stream.device, model.empty() ? "" : ": ", model,
                            m_trace.processes.size() > 1 ? fmt::format(", process {}", process.id) : ""));
        }
        const std::string name = lane.empty() ? fmt::format("stream {}", stream.id) : lane;
        return m_rows.try_emplace({device->second, name}, Rows{device->second, name, {}, {}}).first->second;
    }

    std::vector<Rows*> rowsOfGraphSpans() {
        constexpr std::array groupNames{"copies", "kernels", "host nodes", "unmatched"};
        std::vector<Rows*> rows(m_trace.spans.size());
        for (const ObservedLaunch& launch : m_trace.launches) {
            if (launch.spans.empty() || !launch.graph || m_trace[launch.graph].edges == EdgeKnowledge::None) {
                continue;
            }
            for (const Lane& lane : lanesOf(m_trace[launch.graph].topology, tracedLaunchOf(m_trace, launch))) {
                Rows& own = rowsFor(
                    m_trace[launch.spans.front()],
                    fmt::format("graph {} {}", groupNames.at(static_cast<std::size_t>(lane.group)), lane.branch + 1));
                for (const std::size_t place : lane.spans) {
                    rows[launch.spans[place].index] = &own;
                }
            }
        }
        return rows;
    }

    void placeGpuSpans() {
        const std::vector<Rows*> inGraphs = rowsOfGraphSpans();
        m_result.ofSpan.reserve(m_trace.spans.size());
        for (std::size_t index = 0; index < m_trace.spans.size(); ++index) {
            const GpuSpan& span = m_trace.spans[index];
            Rows& rows = inGraphs[index] != nullptr ? *inGraphs[index] : rowsFor(span, {});
            while (!rows.busyUntil.empty() && rows.busyUntil.begin()->first <= span.start) {
                rows.free.insert(rows.busyUntil.extract(rows.busyUntil.begin()).mapped());
            }
            const std::uint32_t track = rows.free.empty() ? addTrack(rows.group, rows.name, rows.busyUntil.size())
                                                          : rows.free.extract(rows.free.begin()).value();
            rows.busyUntil.emplace(span.end, track);
            m_result.ofSpan.push_back(track);
        }
    }

    const Trace& m_trace;
    TraceTracks m_result;
    std::map<std::pair<Ref<ObservedProcess>, std::uint32_t>, std::uint32_t> m_devices;
    std::map<std::pair<std::uint32_t, std::string>, Rows> m_rows;
};

} // namespace

TraceTracks traceTracksOf(const Trace& trace) {
    return TrackPlanner(trace).plan();
}

} // namespace heddle
