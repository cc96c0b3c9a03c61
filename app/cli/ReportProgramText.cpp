#include "app/cli/ReportText.h"
#include "app/cli/Terminal.h"

#include <fmt/format.h>

namespace heddle::cli {
namespace {

constexpr std::size_t maxGraphRows = 64;
constexpr std::size_t maxCauseRows = 10;
constexpr std::size_t maxShareRows = 5;

/// Empty where there is no other to tell it from.
std::string processText(const Trace& trace, Ref<ObservedProcess> process) {
    return process && trace.processes.size() > 1 ? std::to_string(trace[process].id) : "";
}

std::string headlineOf(const Trace& trace) {
    constexpr std::array sources{"A recording", "A dump", "A trace", "A trace joined to a dump"};
    std::string text = fmt::format("{} of {}", sources.at(static_cast<std::size_t>(trace.source)),
                                   counted(trace.graphs.size(), "graph"));
    if (trace.source != TraceSource::Dump) {
        text += fmt::format(" and {}", counted(trace.launches.size(), "launch"));
    }
    if (trace.processes.size() > 1) {
        text += fmt::format(" in {} processes", trace.processes.size());
    }
    for (const ObservedProcess& process : trace.processes) {
        if (!process.devices.empty() && !process.devices.front().name.empty()) {
            return text + ", on " + oneLine(process.devices.front().name) + '\n';
        }
    }
    return text + '\n';
}

std::string overviewText(const Report& report) {
    const Trace& trace = *report.program->trace;
    Table table("ll");
    if (report.busy) {
        const Nanoseconds last = std::ranges::max_element(trace.spans, {}, &GpuSpan::end)->end;
        table.add({"GPU busy", fmt::format("{} of the {} from the first span to the last", formatTime(*report.busy),
                                           formatTime(last - trace.spans.front().start))});
        const std::string ambiguous =
            trace.ambiguous.empty() ? "" : fmt::format(" ({} by order alone)", trace.ambiguous.size());
        table.add({"Spans", fmt::format("{} matched to nodes{}, {} unmatched, {} outside graphs", report.matchedSpans,
                                        ambiguous, report.unmatchedSpans, report.program->spansOutsideGraphs)});
    } else {
        table.add({"Times", trace.source == TraceSource::Dump ? "none in a dump: join a trace to it with --graph"
                                                              : "none: nothing on the GPU was traced"});
    }
    if (report.memoryPeak != Bytes{}) {
        table.add({"Graph memory", formatBytes(report.memoryPeak) + " at the peak, for alloc nodes"});
    }
    return table.text();
}

bool hasExecutableCosts(const ProgramReport& program) {
    return std::ranges::any_of(program.memory.graphs,
                               [](const GraphMemoryUse& use) { return use.instantiation || use.firstLaunch; });
}

struct GraphRow {
    std::string name;
    std::string process;
    std::string nodes;
    std::size_t launches = 0;
    std::optional<LaunchTimes> times;
};

std::vector<std::string> cellsOf(const ProgramReport& program, const GraphRow& row,
                                 std::span<const GraphSummary> graphs) {
    Bytes captured;
    std::optional<Bytes> executables;
    for (const GraphSummary& each : graphs) {
        const GraphMemoryUse& use = program.memory.graphs[each.graph.index];
        captured += use.captured;
        for (const auto& part : {use.instantiation, use.firstLaunch}) {
            executables = part ? executables.value_or(Bytes{}) + *part : executables;
        }
    }
    return {row.name,
            row.process,
            row.nodes,
            std::to_string(row.launches),
            row.times ? formatTime(row.times->median) : "",
            row.times ? formatTime(row.times->p99) : "",
            program.trace->observations ? formatBytes(captured) : "",
            executables ? formatBytes(*executables) : ""};
}

std::string graphListText(const ProgramReport& program) {
    const Trace& trace = *program.trace;
    const bool hasProcesses = trace.processes.size() > 1;
    const bool hasCosts = hasExecutableCosts(program);
    const std::size_t maxOfShape = trace.graphs.size() <= maxGraphRows ? maxGraphRows : maxShareRows;
    Table table("lrrrrrrr");
    table.add({"graph", hasProcesses ? "process" : "", "nodes", "launches", "median", "p99",
               trace.observations ? "captured" : "", hasCosts ? "executable" : ""});
    std::size_t listed = 0;
    for (const ShapeGroup& shape : program.shapes) {
        const std::string nodes = std::to_string(trace[shape.graphs.front().graph].topology.size());
        const bool isGroup = shape.graphs.size() > 1;
        if (listed >= maxGraphRows) {
            break;
        }
        if (isGroup) {
            table.add(cellsOf(
                program,
                {fmt::format("{} with the same topology", shape.graphs.size()), "", nodes, shape.launches, shape.times},
                shape.graphs));
        }
        for (const GraphSummary& each : firstOf(shape.graphs, maxOfShape)) {
            const ObservedGraph& graph = trace[each.graph];
            const std::string name =
                (isGroup ? "  " : "") + shortened(graph.topology.graph().name.text, hasProcesses ? 24 : 31);
            table.add(cellsOf(
                program, {name, processText(trace, graph.process), isGroup ? "" : nodes, each.launches, each.times},
                {&each, 1}));
            ++listed;
        }
    }
    return trace.graphs.empty() ? "" : table.text() + restNote(trace.graphs.size(), listed);
}

std::string idleText(const ProgramReport& program) {
    const Trace& trace = *program.trace;
    Table table("lrrrrr");
    table.add({"on the host", trace.processes.size() > 1 ? "process" : "", "times", "total", "median", "longest"});
    for (const IdleCause& cause : firstOf(program.idleCauses, maxCauseRows)) {
        table.add({shortened(causeName(cause.cause), 44), processText(trace, cause.process),
                   std::to_string(cause.periods), formatTime(cause.total), formatTime(cause.median),
                   formatTime(cause.longest.idle)});
    }
    return program.idleCauses.empty() ? "" : table.text() + restNote(program.idleCauses.size(), maxCauseRows);
}

std::string memoryUseText(const ProgramReport& program) {
    const Trace& trace = *program.trace;
    std::string text;
    for (const ProcessMemoryUse& use : firstOf(program.memory.processes, maxListed)) {
        const std::string executables =
            use.executables == Bytes{}
                ? ""
                : fmt::format(", {} in instantiations and first launches", formatBytes(use.executables));
        text += wrapped(fmt::format("Process {}: {} MiB allocated during captures{}", trace[use.process].id,
                                    use.captured.value >> 20U, executables),
                        2, 4);
    }
    for (const SharedMemoryUse& use : firstOf(program.memory.shared, maxShareRows)) {
        text += wrapped(fmt::format("Shared: {} allocated {} captures, by \"{}\" and {}", formatBytes(use.size),
                                    use.fromCaptures ? "during" : "outside",
                                    trace[use.graphs.front()].topology.graph().name.text,
                                    counted(use.graphs.size() - 1, "other graph")),
                        2, 4);
    }
    text += restNote(program.memory.shared.size(), maxShareRows);
    for (const DeviceMemoryUse& use : program.memory.devices) {
        Table table("llrl");
        table.add({"", "captures", formatBytes(use.captured)});
        table.add({"", "executables", hasExecutableCosts(program) ? formatBytes(use.executables) : "not known"});
        table.add({"", "alloc nodes", formatBytes(use.graphMemory)});
        table.add({"", "other allocations", formatBytes(use.otherAllocations)});
        table.add({"", "unexplained", formatBytes(use.unexplained), "contexts, code, the recorder, other programs"});
        text += wrapped(fmt::format("{} had {} in use at {}, when the graphs held the most:", use.name,
                                    formatBytes(use.used), formatTime(use.time)),
                        2, 4) +
                table.text();
    }
    return text;
}

} // namespace

std::string programText(const Report& report) {
    const ProgramReport& program = *report.program;
    std::string limits;
    for (const std::string& limit : program.trace->limits) {
        limits += wrapped(limit, 2, 4);
    }
    return headlineOf(*program.trace) + overviewText(report) + section("Graphs", graphListText(program)) +
           section("Totals by kernel", kernelTotalsText(program.kernels)) +
           section("Idle between launches", idleText(program)) + section("Memory", memoryUseText(program)) +
           observedGraphText(report) + section("What this file cannot tell", limits);
}

} // namespace heddle::cli
