#include "engine/formats/chrome/TraceReader.h"

#include "engine/base/Error.h"
#include "engine/base/Limits.h"
#include "engine/formats/NameTable.h"
#include "engine/formats/chrome/TraceText.h"

#include <map>

namespace heddle::importing {

/// The same words serve CUDA's two APIs and HIP.
HostSpanKind kindOfCall(std::string_view name) {
    constexpr auto kinds = std::to_array<std::pair<std::string_view, HostSpanKind>>({
        {"GraphLaunch", HostSpanKind::GraphLaunch},
        {"Synchronize", HostSpanKind::Wait},
        {"BeginCapture", HostSpanKind::Capture},
        {"EndCapture", HostSpanKind::Capture},
        {"Instantiate", HostSpanKind::Instantiate},
        {"ExecUpdate", HostSpanKind::Update},
        {"GraphExecDestroy", HostSpanKind::OtherCall},
        {"GraphExec", HostSpanKind::Update},
        {"Graph", HostSpanKind::OtherCall},
        {"Launch", HostSpanKind::WorkLaunch},
        {"Memcpy", HostSpanKind::WorkLaunch},
        {"Memset", HostSpanKind::WorkLaunch},
        {"Malloc", HostSpanKind::Memory},
        {"Alloc", HostSpanKind::Memory},
        {"Free", HostSpanKind::Memory},
        {"MemMap", HostSpanKind::Memory},
        {"MemUnmap", HostSpanKind::Memory},
    });
    const auto* found =
        std::ranges::find_if(kinds, [&](const auto& kind) { return name.find(kind.first) != std::string_view::npos; });
    return found == kinds.end() ? HostSpanKind::OtherCall : found->second;
}

namespace {

/// From "7" or "stream 7".
std::uint64_t numberInId(std::string_view id) {
    return leadingNumber(id.substr(std::min(id.find_first_of("0123456789"), id.size()))).value_or(0);
}

bool isSpan(const TraceEvent& event) {
    return event.category != TraceCategory::ProcessName && event.category != TraceCategory::ThreadName;
}

class TraceCollector {
public:
    TraceCollector() : m_names(m_chrome.trace) {}

    void add(const TraceEvent& event) {
        switch (event.category) {
        case TraceCategory::Kernel:
            return addWork(event, Kind::Kernel);
        case TraceCategory::Memcpy:
            return addWork(event, Kind::Memcpy);
        case TraceCategory::Memset:
            return addWork(event, Kind::Memset);
        case TraceCategory::HostNode:
            return addWork(event, Kind::Host);
        case TraceCategory::EventNode:
            return addWork(event, Kind::EventRecord);
        case TraceCategory::EdgeStart:
        case TraceCategory::EdgeEnd:
            m_chrome.arrowEnds.push_back({event.flow, event.category == TraceCategory::EdgeEnd,
                                          static_cast<std::uint32_t>(numberInId(event.process)),
                                          numberInId(event.thread), event.start});
            return;
        case TraceCategory::Call:
        case TraceCategory::Range:
            return addHostSpan(event);
        case TraceCategory::ProcessName:
            m_processNames[std::string(event.process)] = event.name;
            return;
        case TraceCategory::ThreadName:
            m_threadNames[threadKey(event)] = event.name;
            return;
        case TraceCategory::Ignored:
            return;
        }
    }

    ChromeTrace finish(const TraceSurroundings& surroundings) && {
        Trace& trace = m_chrome.trace;
        trace.source = TraceSource::ChromeTrace;
        trace.origin = surroundings.base;
        trace.clockStart = Nanoseconds{};
        for (const auto& [key, process] : m_processes) {
            trace.processes[process.index].command = m_processNames[key];
        }
        for (const auto& [key, thread] : m_threads) {
            trace.threads[thread.index].name = m_threadNames[key];
        }
        trace.processes.resize(std::max<std::size_t>(trace.processes.size(), 1));
        for (ObservedProcess& process : trace.processes) {
            process.devices = surroundings.devices;
            process.host = surroundings.host;
            process.rank = surroundings.rank;
        }
        groupByLaunch(m_chrome, std::move(m_calls));
        return std::move(m_chrome);
    }

private:
    struct Label {
        Ref<std::string> text;
        HostSpanKind kindAsCall = HostSpanKind::OtherCall;
    };

    Label labelFor(std::string_view text) {
        return interned(m_labels, text,
                        [&] { return Label{addTo(m_chrome.trace.labels, std::string(text)), kindOfCall(text)}; });
    }

    Ref<Work> workOf(const TraceEvent& event, Kind kind) {
        const auto name = kind == Kind::Kernel ? m_names.kernel(event.name)
                          : event.name == "Memcpy" && !event.copyKind.empty()
                              ? m_names.transfer(kind, m_key.assign("Memcpy ").append(event.copyKind))
                              : m_names.transfer(kind, event.name);
        const Dim3 grid = event.grid.value_or(Dim3{0, 0, 0});
        const Dim3 block = event.block.value_or(Dim3{0, 0, 0});
        const std::array<std::uint64_t, 10> key{static_cast<std::uint64_t>(kind),
                                                name.index,
                                                grid.x,
                                                grid.y,
                                                grid.z,
                                                block.x,
                                                block.y,
                                                block.z,
                                                event.registers.value_or(0),
                                                event.bytes.value_or(0)};
        return interned(m_works, {reinterpret_cast<const char*>(key.data()), sizeof key}, [&] {
            const bool isKernel = kind == Kind::Kernel;
            return addTo(m_chrome.trace.works,
                         Work{kind, name, isKernel ? event.grid : std::nullopt, isKernel ? event.block : std::nullopt,
                              event.registers, event.bytes ? std::optional(Bytes{*event.bytes}) : std::nullopt});
        });
    }

    void addWork(const TraceEvent& event, Kind kind) {
        const auto device = static_cast<std::uint32_t>(event.device ? *event.device : numberInId(event.process));
        const std::uint64_t id = event.stream ? *event.stream : numberInId(event.thread);
        Ref<ObservedStream>& stream = m_streams[{device, id}];
        if (!stream) {
            stream = addTo(m_chrome.trace.streams, ObservedStream{{0}, device, id});
        }
        m_chrome.trace.spans.push_back({event.start, event.start + event.duration, workOf(event, kind), stream});
        m_chrome.origins.push_back(
            {event.correlation, event.graph, event.node,
             event.graph == 0 || event.label.empty() ? Ref<std::string>{} : labelFor(event.label).text});
    }

    const std::string& threadKey(const TraceEvent& event) {
        return m_key.assign(event.process).append("\"").append(event.thread);
    }

    void addHostSpan(const TraceEvent& event) {
        Trace& trace = m_chrome.trace;
        const auto thread = interned(m_threads, threadKey(event), [&] {
            const auto process = interned(m_processes, event.process, [&] {
                return addTo(trace.processes, ObservedProcess{.id = numberInId(event.process)});
            });
            return addTo(trace.threads, ObservedThread{process, numberInId(event.thread), {}});
        });
        const Label label = labelFor(event.name);
        const bool isCall = event.category == TraceCategory::Call;
        const auto span = addTo(trace.hostSpans, HostSpan{event.start, event.start + event.duration, label.text, thread,
                                                          isCall ? label.kindAsCall : HostSpanKind::Range});
        if (trace[span].kind == HostSpanKind::GraphLaunch || trace[span].kind == HostSpanKind::WorkLaunch) {
            m_calls.emplace_back(event.correlation.value_or(0), span);
        }
    }

    ChromeTrace m_chrome;
    NameTable m_names;
    TextMap<Ref<Work>> m_works;
    TextMap<Label> m_labels;
    TextMap<Ref<ObservedProcess>> m_processes;
    TextMap<Ref<ObservedThread>> m_threads;
    TextMap<std::string> m_processNames;
    TextMap<std::string> m_threadNames;
    std::map<std::pair<std::uint32_t, std::uint64_t>, Ref<ObservedStream>> m_streams;
    std::vector<std::pair<std::uint64_t, Ref<HostSpan>>> m_calls;
    std::string m_key;
};

void noteWhatIsMissing(Trace& trace, const TraceSurroundings& surroundings) {
    if (surroundings.isCut) {
        trace.warnings.emplace_back("The trace is cut short. It shows the events before the cut.");
    }
    if (surroundings.damagedEvents != 0) {
        trace.warnings.push_back(
            fmt::format("Left out {} that could not be read.", counted(surroundings.damagedEvents, "event")));
    }
    if (trace.spans.empty() && !surroundings.isCut) {
        trace.warnings.emplace_back(
            "The trace has no GPU work in the form that PyTorch's profiler writes. Profile with "
            "ProfilerActivity.CUDA, or use heddle record.");
    }
    trace.limits = {
        "A trace has no kernel arguments, updates or graph memory, so the rules that need them are silent."};
}

/// Counts the spans of the whole file and keeps none, if at their size so far it could hold too many. Those of a real
/// trace are too long for that. A pipe cannot be read twice.
void requireFewEnoughSpans(const FileStream& stream, std::uint64_t spansSoFar) {
    std::error_code unknown;
    if (stream.bytesRead() / spansSoFar > limits::inputBytes / limits::spans ||
        !std::filesystem::is_regular_file(stream.name(), unknown)) {
        return;
    }
    FileStream again(stream.name());
    std::uint64_t spans = 0;
    if (const auto bracket = findTraceEvents(again)) {
        streamTraceEvents(again, *bracket,
                          [&](const TraceEvent& event) { limits::requireSpans(spans += isSpan(event) ? 1 : 0); });
    }
}

} // namespace

ChromeTrace readTrace(FileStream& stream, std::size_t bracket) {
    TraceCollector collector;
    constexpr std::uint64_t maxUncounted = 2'000'000;
    std::uint64_t spans = 0;
    const TraceSurroundings surroundings = streamTraceEvents(stream, bracket, [&](const TraceEvent& event) {
        if (isSpan(event) && ++spans == maxUncounted) {
            requireFewEnoughSpans(stream, spans);
        }
        limits::requireSpans(spans);
        collector.add(event);
    });
    ChromeTrace chrome = std::move(collector).finish(surroundings);
    if (chrome.trace.spans.empty() && chrome.trace.hostSpans.empty() &&
        (surroundings.isCut || surroundings.damagedEvents != 0)) {
        throw FileError(stream.name(), surroundings.isCut ? "the trace is cut short before its first span"
                                                          : "the trace is damaged: none of its spans can be read");
    }
    noteWhatIsMissing(chrome.trace, surroundings);
    return chrome;
}

} // namespace heddle::importing
