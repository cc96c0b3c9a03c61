#include "engine/formats/nsys/NsysReader.h"

#include "engine/formats/NameTable.h"
#include "engine/formats/nsys/ExportFile.h"

#include <array>
#include <map>
#include <tuple>
#include <utility>

namespace heddle::importing {

namespace {

/// Each process counts its correlation ids by itself.
std::uint64_t correlationIn(Ref<ObservedProcess> process, std::int64_t id) {
    return (std::uint64_t{process.index} + 1) << 32U | static_cast<std::uint32_t>(id);
}

std::string_view wordFor(std::int64_t number, std::initializer_list<std::string_view> words) {
    return number >= 0 && number < std::ssize(words) ? std::data(words)[number] : "Unknown";
}

/// As PyTorch's profiler spells it: "Memcpy HtoD (Pinned -> Device)".
std::string nameOfMemcpy(std::int64_t direction, std::optional<std::int64_t> from, std::optional<std::int64_t> to) {
    const auto memory = [](std::int64_t kind) {
        return wordFor(kind, {"Pageable", "Pinned", "Device", "Array", "Managed", "Device Static", "Managed Static"});
    };
    const std::string_view way = wordFor(direction, {"Unknown", "HtoD", "DtoH", "HtoA", "AtoH", "AtoA", "AtoD", "DtoA",
                                                     "DtoD", "HtoH", "PtoP", "HtoD", "DtoH", "DtoD"});
    return from && to ? fmt::format("Memcpy {} ({} -> {})", way, memory(*from), memory(*to))
                      : fmt::format("Memcpy {}", way);
}

/// "cudaGraphLaunch" for "cudaGraphLaunch_v10000". The "_v2" of a driver call is part of its name.
std::string_view withoutRuntimeVersion(std::string_view call) {
    const std::size_t mark = call.rfind("_v");
    const bool hasVersion =
        mark != std::string_view::npos && call.size() > mark + 5 && std::ranges::all_of(call.substr(mark + 2), isDigit);
    return hasVersion ? call.substr(0, mark) : call;
}

/// Reads the tables of work on the GPU, in one pass each. Only the first row of each distinct Work touches text.
class GpuTables {
public:
    GpuTables(Export& source, NsysTrace& nsys)
        : m_source(source), m_nsys(nsys), m_trace(source.trace()), m_names(m_trace) {}

    void readKernels() {
        constexpr std::string_view table = "CUPTI_ACTIVITY_KIND_KERNEL";
        const std::string_view readable =
            m_source.database().has(table, "demangledName") ? "demangledName" : "shortName";
        const auto describe = [&](const Rows& row) {
            const auto sizeAt = [&](int column) -> std::optional<Dim3> {
                const auto extent = [&](int axis) { return static_cast<std::uint32_t>(row.number(column + axis)); };
                return row.integer(column) ? std::optional(Dim3{extent(0), extent(1), extent(2)}) : std::nullopt;
            };
            // Nsight demangles in a style of its own, which would match no dump.
            const std::string_view name =
                m_source.string(row.integer(Own), m_source.string(row.integer(Own + 1), "unknown kernel"));
            return Work{Kind::Kernel, m_names.kernel(name), sizeAt(Own + 2), sizeAt(Own + 5), row.integer(Own + 8)};
        };
        read(table,
             {"mangledName", readable, "gridX", "gridY", "gridZ", "blockX", "blockY", "blockZ", "registersPerThread"},
             describe);
    }

    void readTransfers() {
        const auto transfer = [&](Kind kind, std::string_view name, const Rows& row) {
            const auto bytes = row.integer(Own);
            return Work{.kind = kind,
                        .name = m_names.transfer(kind, name),
                        .size = bytes && *bytes >= 0 ? std::optional(Bytes{static_cast<std::uint64_t>(*bytes)})
                                                     : std::nullopt};
        };
        read("CUPTI_ACTIVITY_KIND_MEMCPY", {"bytes", "copyKind", "srcKind", "dstKind"}, [&](const Rows& row) {
            return transfer(Kind::Memcpy, nameOfMemcpy(row.number(Own + 1), row.integer(Own + 2), row.integer(Own + 3)),
                            row);
        });
        read("CUPTI_ACTIVITY_KIND_MEMSET", {"bytes"},
             [&](const Rows& row) { return transfer(Kind::Memset, "Memset", row); });
    }

    void readWholeGraphs() {
        Ref<Work> work;
        for (Rows rows = rowsOf("CUPTI_ACTIVITY_KIND_GRAPH_TRACE", {"graphId", "graphExecId"}); rows.next();) {
            if (!addSpan(rows)) {
                continue;
            }
            if (!work) {
                const std::string name = "Whole graph";
                const auto named = addTo(m_trace.names, WorkName{.whole = name, .brief = name, .family = name});
                work = addTo(m_trace.works, Work{Kind::Child, named});
            }
            const auto graph = static_cast<std::uint64_t>(rows.number(Own));
            m_trace.spans.back().work = work;
            SpanOrigin& origin = m_nsys.spans.origins.back();
            origin.graph = std::max<std::uint64_t>(rows.integer(Own + 1).value_or(rows.number(Own)), 1);
            if (rows.number(Correlation) == 0) {
                // A launch from the device has no call, and is still one of its own.
                origin.correlation = m_nsys.wholeGraphs.size() + 1;
            }
            m_nsys.wholeGraphs.push_back({lastOf(m_trace.spans).index, graph});
        }
    }

private:
    /// Those that all the tables have come first.
    enum Column : std::uint8_t { Start, End, Process, Device, Stream, Correlation, GraphNode, Own };

    Rows rowsOf(std::string_view table, const std::vector<std::string_view>& own) {
        std::vector<std::string_view> columns{"start",    "end",           "globalPid",  "deviceId",
                                              "streamId", "correlationId", "graphNodeId"};
        std::ranges::copy(own, std::back_inserter(columns));
        return m_source.database().read(table, columns, 2);
    }

    /// Rows that are equal in their `own` columns share the Work that `describe` gives for the first of them.
    void read(std::string_view table, const std::vector<std::string_view>& own, const auto& describe) {
        TextMap<Ref<Work>> works;
        std::vector<std::int64_t> key(own.size());
        const std::string_view keyBytes(reinterpret_cast<const char*>(key.data()), key.size() * sizeof(std::int64_t));
        for (Rows rows = rowsOf(table, own); rows.next();) {
            if (addSpan(rows)) {
                for (int column = Own; std::int64_t& value : key) {
                    value = rows.number(column++);
                }
                m_trace.spans.back().work =
                    interned(works, keyBytes, [&] { return addTo(m_trace.works, describe(rows)); });
            }
        }
    }

    bool addSpan(const Rows& row) {
        const auto times = m_source.timesOf(row);
        if (!times) {
            return false;
        }
        const std::int64_t globalPid = row.number(Process);
        const auto device = static_cast<std::uint32_t>(row.number(Device));
        const auto id = static_cast<std::uint64_t>(row.number(Stream));
        Ref<ObservedStream>& stream = m_streams[{globalPid, device, id}];
        if (!stream) {
            stream = addTo(m_trace.streams, ObservedStream{m_source.process(globalPid), device, id});
        }
        m_trace.spans.push_back({times->start, times->end, {}, stream});
        SpanOrigin& origin = m_nsys.spans.origins.emplace_back();
        // A node's id holds that of its graph in the upper half.
        origin.node = static_cast<std::uint64_t>(row.number(GraphNode));
        origin.graph = origin.node != 0 ? std::max<std::uint64_t>(origin.node >> 32U, 1) : 0;
        if (const std::int64_t correlation = row.number(Correlation); correlation != 0) {
            origin.correlation = correlationIn(m_trace[stream].process, correlation);
        } else if (origin.node != 0) {
            origin.correlation = 0;
        }
        return true;
    }

    Export& m_source;
    NsysTrace& m_nsys;
    Trace& m_trace;
    NameTable m_names;
    std::map<std::tuple<std::int64_t, std::uint32_t, std::uint64_t>, Ref<ObservedStream>> m_streams;
};

struct GraphLaunchCalls {
    std::vector<std::pair<std::uint64_t, Ref<HostSpan>>> byCorrelation;
    std::map<Ref<HostSpan>, std::int64_t> errors;
};

/// The table has the calls of the driver as well as the runtime's.
GraphLaunchCalls readCalls(Export& source) {
    Trace& trace = source.trace();
    GraphLaunchCalls launches;
    std::unordered_map<std::int64_t, std::pair<Ref<std::string>, HostSpanKind>> known;
    for (Rows rows = source.database().read("CUPTI_ACTIVITY_KIND_RUNTIME",
                                            {"start", "end", "nameId", "globalTid", "correlationId", "returnValue"}, 3);
         rows.next();) {
        const auto times = source.timesOf(rows);
        if (!times) {
            continue;
        }
        auto& [label, kind] = known[rows.number(2)];
        if (!label) {
            label =
                addTo(trace.labels, std::string(withoutRuntimeVersion(source.string(rows.integer(2), "unknown call"))));
            kind = kindOfCall(trace[label]);
        }
        const auto thread = source.thread(rows.number(3));
        const auto call = addTo(trace.hostSpans, HostSpan{times->start, times->end, label, thread, kind});
        if (kind == HostSpanKind::GraphLaunch) {
            launches.byCorrelation.emplace_back(correlationIn(trace[thread].process, rows.number(4)), call);
            if (const std::int64_t error = rows.number(5); error != 0) {
                launches.errors[call] = error;
            }
        }
    }
    return launches;
}

/// A range that was never closed lasts as long as the other spans.
void readRanges(Export& source) {
    // Push and pop, start and end, and both again from an NVTXT file. The others are marks and names.
    constexpr std::array<std::int64_t, 4> rangeTypes{59, 60, 70, 71};
    Trace& trace = source.trace();
    const Nanoseconds lastEnd = source.lastEnd();
    TextMap<Ref<std::string>> labels;
    const auto labelOf = [&](std::string_view text) {
        return interned(labels, text, [&] { return addTo(trace.labels, std::string(text)); });
    };
    std::unordered_map<std::int64_t, Ref<std::string>> registered;
    for (Rows rows =
             source.database().read("NVTX_EVENTS", {"start", "end", "eventType", "globalTid", "textId", "text"}, 3);
         rows.next();) {
        const bool isRange = std::ranges::find(rangeTypes, rows.number(2)) != rangeTypes.end();
        const auto times = isRange ? source.timesOf(rows, lastEnd) : std::nullopt;
        if (!times) {
            continue;
        }
        Ref<std::string> label;
        if (const std::string text = rows.text(5); !text.empty()) {
            label = labelOf(text);
        } else {
            Ref<std::string>& known = registered[rows.integer(4).value_or(-1)];
            known = known ? known : labelOf(source.string(rows.integer(4), "unnamed range"));
            label = known;
        }
        trace.hostSpans.push_back(
            {times->start, times->end, label, source.thread(rows.number(3)), HostSpanKind::Range});
    }
}

void noteGaps(Export& source) {
    Trace& trace = source.trace();
    for (const std::string& table : source.database().falseTables()) {
        trace.warnings.push_back(fmt::format("Left out {}, which is a view or a virtual table.", table));
    }
    if (source.lostRows() != 0) {
        trace.warnings.push_back(fmt::format("Left out {} with impossible times.", counted(source.lostRows(), "row")));
    }
    if (trace.spans.empty()) {
        trace.warnings.emplace_back("The export has no GPU work. Profile with nsys profile --trace=cuda,nvtx.");
    }
    trace.limits = {"An Nsight Systems export has no kernel arguments, updates or graph memory, so the rules that "
                    "need them are silent."};
}

} // namespace

NsysTrace readNsys(FileStream& stream) {
    const ExportFile file(stream);
    Database database(file.path(), stream.name());
    NsysTrace nsys;
    Trace& trace = nsys.spans.trace;
    trace.source = TraceSource::Nsys;
    Export source(database, trace);
    GpuTables gpu(source, nsys);
    gpu.readKernels();
    gpu.readTransfers();
    gpu.readWholeGraphs();
    GraphLaunchCalls calls = readCalls(source);
    readRanges(source);
    nsys.captures = Captures(source);
    source.describeTarget();
    noteGaps(source);
    groupByLaunch(nsys.spans, std::move(calls.byCorrelation));
    for (ObservedLaunch& launch : trace.launches) {
        if (const auto error = calls.errors.find(launch.call); error != calls.errors.end()) {
            launch.error = fmt::format("CUDA error {}", error->second);
        }
    }
    return nsys;
}

} // namespace heddle::importing
