#include "engine/base/Error.h"
#include "engine/formats/SpanExport.h"
#include "engine/formats/Text.h"
#include "engine/formats/chrome/TraceTracks.h"
#include "engine/formats/chrome/WorkOrder.h"

namespace heddle {
namespace {

std::string jsonString(std::string_view text) {
    std::string quoted = "\"";
    for (const char c : text) {
        if (static_cast<unsigned char>(c) < 0x20) {
            quoted += fmt::format("\\u{:04x}", static_cast<int>(c));
        } else {
            quoted.append(c == '"' || c == '\\' ? 1 : 0, '\\').push_back(c);
        }
    }
    importing::mendUtf8(quoted);
    return quoted + '"';
}

/// As PyTorch's profiler names them, so that the tools made for its traces read this one.
std::string_view traceCategoryOf(Kind kind) {
    return kind == Kind::Kernel   ? "kernel"
           : kind == Kind::Memcpy ? "gpu_memcpy"
           : kind == Kind::Memset ? "gpu_memset"
                                  : "gpu_host_node";
}

std::string traceArgumentsOf(const Work& work) {
    std::string text;
    for (const auto& [key, size] : {std::pair("grid", work.grid), std::pair("block", work.block)}) {
        text += size ? fmt::format(R"(,"{}":[{},{},{}])", key, size->x, size->y, size->z) : "";
    }
    text += work.registers ? fmt::format(R"(,"registers per thread":{})", *work.registers) : "";
    return text + (work.size ? fmt::format(R"(,"bytes":{})", work.size->value) : "");
}

class TraceWriter {
public:
    TraceWriter(const Trace& trace, const TextSink& sink)
        : m_sink(sink), m_trace(trace), m_tracks(traceTracksOf(m_trace)), m_before(m_trace.graphs.size()) {
        for (const Work& work : m_trace.works) {
            m_workNames.push_back(jsonString(work.name ? m_trace[work.name].whole : spell(work.kind)));
            m_workArguments.push_back(traceArgumentsOf(work));
        }
    }

    void write() && {
        writeHeader();
        writeTrackNames();
        writeHostSpans();
        for (std::uint32_t index = 0; index < m_trace.spans.size(); ++index) {
            writeSpan({index});
        }
        for (const ObservedLaunch& launch : m_trace.launches) {
            writeArrows(launch);
        }
        m_text.resize(m_text.size() - 2);
        m_sink(m_text.append("\n]}\n"));
    }

private:
    /// The latest piece is held back, so that the last event can lose its comma.
    template <class... Values>
    void add(fmt::format_string<Values...> pattern, Values&&... values) {
        m_sink(m_text);
        m_text.clear();
        fmt::format_to(std::back_inserter(m_text), pattern, std::forward<Values>(values)...);
    }

    void writeHeader() {
        add(R"({{"displayTimeUnit":"ns","otherData":{{"writer":"Heddle"{}}},"deviceProperties":[)",
            m_trace.knowsTimeBetweenLaunches() ? "" : R"(,"note":"The time between launches was not measured.")");
        const std::vector<DeviceInfo> devices =
            m_trace.processes.empty() ? std::vector<DeviceInfo>() : m_trace.processes.front().devices;
        for (std::size_t id = 0; id < devices.size(); ++id) {
            const DeviceInfo& device = devices[id];
            add(R"({}{{"id":{},"name":{},"totalGlobalMem":{},"computeMajor":{},"computeMinor":{},"numSms":{}}})",
                id == 0 ? "" : ",", id, jsonString(device.name), device.memory.value, device.capability / 10,
                device.capability % 10, device.multiprocessors);
        }
        m_text += "],\"traceEvents\":[\n";
    }

    /// Ids count from 1, since viewers take 0 for the kernel's idle process.
    std::string placeOf(std::uint32_t track) const {
        return fmt::format(R"("pid":{},"tid":{})", m_tracks.tracks[track].group + 1,
                           m_tracks.groups.size() + track + 1);
    }

    void writeTrackNames() {
        for (std::size_t group = 0; group < m_tracks.groups.size(); ++group) {
            add(R"({{"ph":"M","name":"process_name","pid":{},"tid":0,"args":{{"name":{}}}}},)"
                "\n",
                group + 1, jsonString(m_tracks.groups[group]));
        }
        for (std::uint32_t track = 0; track < m_tracks.tracks.size(); ++track) {
            add(R"({{"ph":"M","name":"thread_name",{},"args":{{"name":{}}}}},)"
                "\n",
                placeOf(track), jsonString(m_tracks.tracks[track].name));
        }
    }

    void openSpan(std::string_view category, std::string_view name, std::uint32_t track, Nanoseconds start,
                  Nanoseconds end) {
        add(R"({{"ph":"X","cat":"{}","name":{},{},"ts":{},"dur":{})", category, name, placeOf(track),
            exactMicroseconds(start), exactMicroseconds(end - start));
    }

    void writeHostSpans() {
        std::vector<std::uint32_t> correlations(m_trace.hostSpans.size());
        for (std::uint32_t index = 0; index < m_trace.launches.size(); ++index) {
            if (const auto call = m_trace.launches[index].call) {
                correlations[call.index] = index + 1;
            }
        }
        for (std::size_t index = 0; index < m_trace.hostSpans.size(); ++index) {
            const HostSpan& span = m_trace.hostSpans[index];
            openSpan(span.kind == HostSpanKind::Range ? "user_annotation" : "cuda_runtime",
                     jsonString(span.label ? m_trace[span.label] : "call"), m_tracks.ofHostSpan[index], span.start,
                     span.end);
            m_text += correlations[index] == 0 ? "},\n"
                                               : fmt::format(R"(,"args":{{"correlation":{}}}}},)"
                                                             "\n",
                                                             correlations[index]);
        }
    }

    void writeSpan(Ref<GpuSpan> ref) {
        const GpuSpan& span = m_trace[ref];
        const auto graph = span.launch ? m_trace[span.launch].graph : Ref<ObservedGraph>{};
        const Node* node = span.node ? &m_trace[graph].topology.node(span.node.index) : nullptr;
        const std::string workName = span.work ? m_workNames[span.work.index] : "\"unknown\"";
        const Kind kind = node != nullptr ? node->kind() : span.work ? m_trace[span.work].kind : Kind::Kernel;
        const ObservedStream stream = span.stream ? m_trace[span.stream] : ObservedStream{};
        openSpan(traceCategoryOf(kind), m_trace.hasCode() && node != nullptr ? jsonString(node->name.text) : workName,
                 m_tracks.ofSpan[ref.index], span.start, span.end);
        add(R"(,"args":{{"device":{})", stream.device);
        m_text += m_trace.hasCode() ? ",\"function\":" + workName : fmt::format(",\"stream\":{}", stream.id);
        m_text += span.work ? m_workArguments[span.work.index] : "";
        if (span.launch) {
            add(R"(,"correlation":{},"launch":{})", span.launch.index + 1, m_numbers[span.launch.index]);
        }
        if (graph) {
            add(R"(,"graph":{},"graph id":{})", jsonString(m_trace[graph].topology.graph().name.text), graph.index + 1);
        }
        if (node != nullptr) {
            add(R"(,"node":{},"graph node id":{})", jsonString(node->name.text), span.node.index + 1);
            writeSource(m_trace[graph].detailsOf(span.node.index));
        }
        m_text += std::ranges::binary_search(m_trace.ambiguous, ref) ? ",\"ambiguous\":true}},\n" : "}},\n";
    }

    void writeSource(const NodeDetails& node) {
        if (node.line) {
            const Frame& line = m_trace[node.line];
            add(R"(,"source file":{},"source function":{})", jsonString(line.file), jsonString(line.function));
            m_text += line.line != 0 ? fmt::format(",\"source line\":{}", line.line) : "";
        }
        m_text += node.frameworkOperator ? ",\"operator\":" + jsonString(m_trace[node.frameworkOperator]) : "";
    }

    /// It leaves from the start of its source, since under PDL the target starts before the source ends.
    void writeArrow(std::string_view name, std::uint32_t fromTrack, Nanoseconds fromTime, Ref<GpuSpan> to) {
        ++m_arrows;
        add(R"({{"ph":"s","cat":"dependency","name":"{}","id":{},{},"ts":{}}},)"
            "\n",
            name, m_arrows, placeOf(fromTrack), exactMicroseconds(fromTime));
        add(R"({{"ph":"f","bp":"e","cat":"dependency","name":"{}","id":{},{},"ts":{}}},)"
            "\n",
            name, m_arrows, placeOf(m_tracks.ofSpan[to.index]), exactMicroseconds(m_trace[to].start));
    }

    static std::string_view edgeName(const Topology& topology, NodeIndex from, NodeIndex to) {
        const bool looksBack = topology.predecessors(to).size() < topology.successors(from).size();
        const auto edges = looksBack ? topology.predecessors(to) : topology.successors(from);
        const auto edge = std::ranges::find(edges, looksBack ? from : to, &Topology::Neighbour::node);
        return edge == edges.end() || edge->type == EdgeType::Default ? "dependency" : spell(edge->type);
    }

    void writeArrows(const ObservedLaunch& launch) {
        if (launch.spans.empty() || !launch.graph) {
            return;
        }
        if (launch.call && m_trace[launch.call].start <= m_trace[launch.spans.front()].start) {
            writeArrow("launch", m_tracks.ofHostSpan[launch.call.index], m_trace[launch.call].start,
                       launch.spans.front());
        }
        const Topology& topology = m_trace[launch.graph].topology;
        auto& before = m_before[launch.graph.index];
        if (before.empty()) {
            before = spanPredecessors(topology, m_trace.hasCode() ? HostNodes::LeaveSpans : HostNodes::LeaveNoSpan);
        }
        std::vector<Ref<GpuSpan>> latest(topology.size());
        for (const auto ref : launch.spans) {
            const auto node = m_trace[ref].node;
            if (!node) {
                continue;
            }
            for (const NodeIndex from : before[node.index]) {
                // In a loop, only the first round follows the nodes in front of it.
                if (const auto source = latest[from]; source && (!latest[node.index] || latest[node.index] < source)) {
                    writeArrow(edgeName(topology, from, node.index), m_tracks.ofSpan[source.index],
                               m_trace[source].start, ref);
                }
            }
            latest[node.index] = ref;
        }
    }

    const TextSink& m_sink;
    const Trace& m_trace;
    TraceTracks m_tracks;
    std::vector<std::uint32_t> m_numbers = launchNumbersOf(m_trace);
    /// For each graph, once it is needed.
    std::vector<std::vector<std::vector<NodeIndex>>> m_before;
    std::vector<std::string> m_workNames;
    std::vector<std::string> m_workArguments;
    std::string m_text;
    std::uint64_t m_arrows = 0;
};

} // namespace

void exportTrace(const Trace& trace, const TextSink& write) {
    if (trace.source == TraceSource::Dump) {
        throw Error("a dump has no times; join it to a profiler's trace, or use heddle record");
    }
    if (trace.spans.empty() && trace.hostSpans.empty()) {
        throw Error("there are no spans to export, since nothing was traced");
    }
    TraceWriter(trace, write).write();
}

} // namespace heddle
