#include "engine/formats/NameTable.h"
#include "engine/formats/chrome/TraceReader.h"

#include <map>
#include <numeric>

namespace heddle::importing {
namespace {

struct LaunchingCall {
    std::uint64_t correlation = 0;
    Ref<HostSpan> span;
    Ref<ObservedLaunch> launch;
};

/// Sorted by correlation and time.
std::vector<LaunchingCall> launchingCalls(Trace& trace, std::vector<std::pair<std::uint64_t, Ref<HostSpan>>> found) {
    std::ranges::stable_sort(found, {},
                             [&](const auto& call) { return std::pair(call.first, trace[call.second].start.count()); });
    std::vector<LaunchingCall> calls;
    calls.reserve(found.size());
    for (const auto& [correlation, ref] : found) {
        const HostSpan& span = trace[ref];
        // The runtime's call encloses the driver's, and a trace may have both.
        if (!calls.empty() && calls.back().correlation == correlation && correlation != 0 &&
            trace[calls.back().span].thread == span.thread && trace[calls.back().span].end >= span.end) {
            continue;
        }
        const bool isGraph = span.kind == HostSpanKind::GraphLaunch;
        calls.push_back(
            {correlation, ref, isGraph ? addTo(trace.launches, ObservedLaunch{.call = ref}) : Ref<ObservedLaunch>{}});
    }
    return calls;
}

/// Traces merged from several processes repeat their correlations. Then it is the last call before the span.
const LaunchingCall* callBehind(const Trace& trace, const std::vector<LaunchingCall>& calls, std::uint64_t correlation,
                                Nanoseconds start) {
    const auto same = std::ranges::equal_range(calls, correlation, {}, &LaunchingCall::correlation);
    if (same.empty()) {
        return nullptr;
    }
    const auto later =
        std::ranges::upper_bound(same, start, {}, [&](const LaunchingCall& call) { return trace[call.span].start; });
    return &*(later == same.begin() ? later : later - 1);
}

class LaunchGrouper {
public:
    LaunchGrouper(ChromeTrace& chrome, std::vector<LaunchingCall> calls)
        : m_chrome(chrome), m_trace(chrome.trace), m_calls(std::move(calls)) {}

    /// Spans must come by start.
    void place(std::uint32_t index) {
        GpuSpan& span = m_trace.spans[index];
        const SpanOrigin& origin = m_chrome.origins[index];
        Ref<ObservedLaunch>& running = m_lastOnDevice[{m_trace[span.stream].process, m_trace[span.stream].device}];
        if (origin.isInBody()) {
            span.launch = running;
        } else if (origin.correlation) {
            const LaunchingCall* call = callBehind(m_trace, m_calls, *origin.correlation, span.start);
            span.launch = call != nullptr     ? call->launch
                          : origin.graph != 0 ? launchWithoutCall(*origin.correlation)
                                              : Ref<ObservedLaunch>{};
            running = span.launch ? span.launch : running;
            if (call != nullptr) {
                moveToProcess(span, m_trace[m_trace[call->span].thread].process);
            }
        }
        if (span.launch) {
            m_chrome.spansOfLaunch.resize(m_trace.launches.size());
            m_chrome.spansOfLaunch[span.launch.index].push_back(index);
        }
    }

private:
    Ref<ObservedLaunch> launchWithoutCall(std::uint64_t correlation) {
        Ref<ObservedLaunch>& launch = m_withoutCall[correlation];
        return launch ? launch : launch = addTo(m_trace.launches, ObservedLaunch{});
    }

    void moveToProcess(GpuSpan& span, Ref<ObservedProcess> process) {
        if (ObservedStream stream = m_trace[span.stream]; stream.process != process) {
            Ref<ObservedStream>& moved = m_movedStreams[{span.stream, process}];
            stream.process = process;
            span.stream = moved ? moved : moved = addTo(m_trace.streams, stream);
        }
    }

    ChromeTrace& m_chrome;
    Trace& m_trace;
    std::vector<LaunchingCall> m_calls;
    /// By process too, where the file names that of a span.
    std::map<std::pair<Ref<ObservedProcess>, std::uint32_t>, Ref<ObservedLaunch>> m_lastOnDevice;
    std::map<std::uint64_t, Ref<ObservedLaunch>> m_withoutCall;
    std::map<std::pair<Ref<ObservedStream>, Ref<ObservedProcess>>, Ref<ObservedStream>> m_movedStreams;
};

} // namespace

void groupByLaunch(ChromeTrace& chrome, std::vector<std::pair<std::uint64_t, Ref<HostSpan>>> correlatedCalls) {
    const std::vector<GpuSpan>& spans = chrome.trace.spans;
    LaunchGrouper grouper(chrome, launchingCalls(chrome.trace, std::move(correlatedCalls)));
    std::vector<std::uint32_t> order(spans.size());
    std::iota(order.begin(), order.end(), 0);
    if (!std::ranges::is_sorted(spans, {}, &GpuSpan::start)) {
        std::ranges::stable_sort(order, {}, [&](std::uint32_t index) { return spans[index].start; });
    }
    for (const std::uint32_t index : order) {
        grouper.place(index);
    }
    chrome.spansOfLaunch.resize(chrome.trace.launches.size());
}

} // namespace heddle::importing
