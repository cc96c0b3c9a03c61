#include "engine/analysis/HostTime.h"

#include "engine/analysis/Spread.h"

#include <algorithm>

namespace heddle {
namespace {

/// Takes a thread's spans by start, and cuts them where an inner one begins or ends.
class ThreadStretches {
public:
    /// Nothing but the profiler's own work is told apart inside a span that `isWhole`.
    void open(HostTime::Stretch span, bool isWhole) {
        if (span.range.start < m_wholeUntil && !isProfilers(span.cause)) {
            return;
        }
        closeUntil(span.range.start);
        m_open.push_back(span);
        m_wholeUntil = isWhole ? span.range.end : m_wholeUntil;
    }

    std::vector<HostTime::Stretch> take() {
        closeUntil(Nanoseconds::max());
        return std::move(m_stretches);
    }

private:
    void closeUntil(Nanoseconds time) {
        while (!m_open.empty()) {
            if (const Nanoseconds end = std::min(m_open.back().range.end, time); end > m_cursor) {
                m_stretches.push_back({{m_cursor, end}, m_open.back().cause});
                m_cursor = end;
            }
            if (m_open.back().range.end > time) {
                break;
            }
            m_open.pop_back();
        }
        m_cursor = std::max(m_cursor, time);
    }

    std::vector<HostTime::Stretch> m_stretches;
    std::vector<HostTime::Stretch> m_open;
    Nanoseconds m_cursor{};
    Nanoseconds m_wholeUntil{};
};

/// The longest that a launch call was measured to take with no profiler. docs/performance.md has the figures.
Nanoseconds bareLaunchCall(const Trace& trace, const ObservedLaunch& launch) {
    return Nanoseconds(10'000 + 45 * (launch.graph ? trace[launch.graph].topology.size() : launch.spans.size()));
}

/// For each launch call, the part that CUPTI took. A first launch also uploads the graph, which is the program's time,
/// so it is given the median part of the graph's later launches.
std::map<Ref<HostSpan>, Nanoseconds> launchOverheadsOf(const Trace& trace) {
    std::map<Ref<HostSpan>, Nanoseconds> overheads;
    std::map<Ref<ObservedExecutable>, const ObservedLaunch*> firsts;
    std::map<Ref<ObservedGraph>, std::vector<Nanoseconds>> later;
    for (const ObservedLaunch& launch : trace.launches) {
        if (launch.call) {
            const Nanoseconds length = trace[launch.call].end - trace[launch.call].start;
            const Nanoseconds overhead = std::max(length - bareLaunchCall(trace, launch), Nanoseconds{});
            overheads[launch.call] = overhead;
            if (!trace.observations || !firsts.try_emplace(launch.executable, &launch).second) {
                later[launch.graph].push_back(overhead);
            }
        }
    }
    for (auto& [graph, samples] : later) {
        samples = {*medianOf(samples)};
    }
    for (const auto& [executable, launch] : firsts) {
        const std::vector<Nanoseconds>& usual = later[launch->graph];
        overheads[launch->call] = std::min(overheads[launch->call], usual.empty() ? Nanoseconds{} : usual.front());
    }
    return overheads;
}

} // namespace

bool isProfilers(std::string_view cause) {
    return cause == launchOverheadCause || cause.starts_with("Heddle: ");
}

HostTime::HostTime(const Trace& trace) {
    const auto overheads = launchOverheadsOf(trace);
    std::vector<ThreadStretches> threads(trace.threads.size());
    for (std::uint32_t index = 0; index < trace.hostSpans.size(); ++index) {
        const HostSpan& span = trace.hostSpans[index];
        if (!span.thread) {
            continue;
        }
        ThreadStretches& thread = threads[span.thread.index];
        const auto overhead = span.kind == HostSpanKind::GraphLaunch ? overheads.find({index}) : overheads.end();
        thread.open({{span.start, span.end}, span.label ? std::string_view(trace[span.label]) : untracedCause},
                    overhead != overheads.end() || span.kind == HostSpanKind::Capture);
        if (overhead != overheads.end()) {
            thread.open({{span.end - overhead->second, span.end}, launchOverheadCause}, false);
        }
    }
    std::ranges::transform(threads, std::back_inserter(m_stretches), &ThreadStretches::take);
}

void HostTime::divide(Ref<ObservedThread> thread, TimeRange range, TimeByCause& parts) const {
    Nanoseconds rest = range.length();
    if (thread) {
        const std::vector<Stretch>& all = m_stretches[thread.index];
        auto stretch =
            std::ranges::upper_bound(all, range.start, {}, [](const Stretch& each) { return each.range.end; });
        for (; rest > Nanoseconds{} && stretch != all.end() && stretch->range.start < range.end; ++stretch) {
            const Nanoseconds part =
                std::min(range.end, stretch->range.end) - std::max(range.start, stretch->range.start);
            parts[stretch->cause] += part;
            rest -= part;
        }
    }
    if (rest > Nanoseconds{}) {
        parts[untracedCause] += rest;
    }
}

} // namespace heddle
