#include "app/cli/JsonValues.h"

#include <algorithm>

namespace heddle::cli {
namespace {

constexpr std::size_t maxIdlePeriods = 100;

Json bytesJson(std::optional<Bytes> size) {
    return size ? Json(size->value) : Json();
}

Json processJson(const Trace& trace, Ref<ObservedProcess> process) {
    return process ? Json(trace[process].id) : Json();
}

Json graphNameJson(const Trace& trace, Ref<ObservedGraph> graph) {
    return graph ? Json(trace[graph].topology.graph().name.text) : Json();
}

Json graphJson(const ProgramReport& program, const GraphSummary& summary, std::size_t shape) {
    const Trace& trace = *program.trace;
    const auto& times = summary.times;
    const GraphMemoryUse& memory = program.memory.graphs[summary.graph.index];
    const auto recorded = [&](Bytes size) { return trace.observations ? Json(size.value) : Json(); };
    return {{"name", graphNameJson(trace, summary.graph)},
            {"process", processJson(trace, trace[summary.graph].process)},
            {"shape", shape},
            {"nodes", trace[summary.graph].topology.size()},
            {"launches", summary.launches},
            {"traced_launches", times ? times->traced : 0},
            {"median_us", times ? microseconds(times->median) : Json()},
            {"p99_us", times ? microseconds(times->p99) : Json()},
            {"slowest_us", times ? microseconds(times->longest) : Json()},
            {"slowest_launch", times ? Json(program.launchNumbers[times->slowestLaunch.index]) : Json()},
            {"captured_bytes", recorded(memory.captured)},
            {"lent_bytes", recorded(memory.lent)},
            {"borrowed_bytes", recorded(memory.borrowed)},
            {"outside_bytes", recorded(memory.outside)},
            {"instantiation_bytes", bytesJson(memory.instantiation)},
            {"first_launch_bytes", bytesJson(memory.firstLaunch)},
            {"alloc_node_peak_bytes", memory.allocNodePeak.value}};
}

Json kernelTotalsJson(const KernelTotals& totals) {
    return arrayOf(totals.rows, [](const KernelTotal& row) {
        return Json{{"name", row.name},
                    {"kind", spell(row.kind)},
                    {"count", row.count},
                    {"reported_us", microseconds(row.reported)},
                    {"added_us", microseconds(row.added)}};
    });
}

Json idleJson(const ProgramReport& program) {
    const Trace& trace = *program.trace;
    std::vector<IdlePeriod> longest(std::min(program.idle.size(), maxIdlePeriods));
    std::ranges::partial_sort_copy(program.idle, longest, std::greater(), &IdlePeriod::idle, &IdlePeriod::idle);
    const auto causeJson = [&](const IdleCause& cause) {
        return Json{{"process", processJson(trace, cause.process)},
                    {"host", cause.cause},
                    {"periods", cause.periods},
                    {"total_us", microseconds(cause.total)},
                    {"median_us", microseconds(cause.median)},
                    {"longest_us", microseconds(cause.longest.idle)}};
    };
    const auto periodJson = [&](const IdlePeriod& period) {
        return Json{{"process", processJson(trace, period.process)},
                    {"host", causeOf(trace, period)},
                    {"start_us", microseconds(period.range.start)},
                    {"idle_us", microseconds(period.idle)},
                    {"next_graph", graphNameJson(trace, trace[period.after].graph)},
                    {"next_launch", program.launchNumbers[period.after.index]}};
    };
    return {{"causes", arrayOf(program.idleCauses, causeJson)}, {"longest", arrayOf(longest, periodJson)}};
}

Json memoryUseJson(const Trace& trace, const MemoryUse& memory) {
    const auto ofProcess = [&](const ProcessMemoryUse& use) {
        return Json{{"process", processJson(trace, use.process)},
                    {"captured_bytes", use.captured.value},
                    {"executable_bytes", use.executables.value},
                    {"graph_memory_bytes", use.graphMemory.value}};
    };
    const auto ofShare = [&](const SharedMemoryUse& use) {
        return Json{{"graphs", arrayOf(use.graphs, [&](auto graph) { return graphNameJson(trace, graph); })},
                    {"bytes", use.size.value},
                    {"from_captures", use.fromCaptures}};
    };
    const auto ofDevice = [](const DeviceMemoryUse& use) {
        return Json{{"name", use.name},
                    {"time_us", microseconds(use.time)},
                    {"used_bytes", use.used.value},
                    {"captured_bytes", use.captured.value},
                    {"executable_bytes", use.executables.value},
                    {"graph_memory_bytes", use.graphMemory.value},
                    {"other_allocation_bytes", use.otherAllocations.value},
                    {"unexplained_bytes", use.unexplained.value}};
    };
    return {{"processes", arrayOf(memory.processes, ofProcess)},
            {"shared", arrayOf(memory.shared, ofShare)},
            {"devices", arrayOf(memory.devices, ofDevice)}};
}

} // namespace

Json programJson(const ProgramReport& program) {
    const Trace& trace = *program.trace;
    Json graphs = Json::array();
    for (std::size_t shape = 0; shape < program.shapes.size(); ++shape) {
        for (const GraphSummary& summary : program.shapes[shape].graphs) {
            graphs.push_back(graphJson(program, summary, shape + 1));
        }
    }
    const auto ofProcess = [](const ObservedProcess& process) {
        return Json{{"id", process.id}, {"command", process.command}};
    };
    return {{"spans_outside_graphs", program.spansOutsideGraphs},
            {"ambiguous_spans", trace.ambiguous.size()},
            {"processes", arrayOf(trace.processes, ofProcess)},
            {"graphs", std::move(graphs)},
            {"kernel_totals", kernelTotalsJson(program.kernels)},
            {"graph_kernel_totals", kernelTotalsJson(program.detailedKernels)},
            {"graph_gaps_us", program.detailed.times ? microseconds(program.detailedKernels.gaps) : Json()},
            {"idle", idleJson(program)},
            {"memory", memoryUseJson(trace, program.memory)},
            {"warnings", trace.warnings},
            {"limits", trace.limits}};
}

Json comparedNodesJson(const Report& report) {
    using Side = std::optional<NodeComparison::Side>;
    const auto sideJson = [](const Run& run, const Side& side, const std::string& work) {
        return Json{{"id", run.topology.node(side->node).name.text},
                    {"name", work},
                    {"median_us", microseconds(side->duration)},
                    {"added_us", microseconds(side->added)}};
    };
    const ComparedRun& other = *report.compared;
    return arrayOf(other.comparison.nodes, [&](const NodeComparison& node) {
        return Json{
            {"before", node.before ? sideJson(*other.run, node.before, other.works[node.before->node]) : Json()},
            {"after", node.after ? sideJson(*report.run, node.after, workOf(report, node.after->node)) : Json()},
            {"difference_us", microseconds(node.difference())},
            {"within_spread", node.withinSpread}};
    });
}

} // namespace heddle::cli
