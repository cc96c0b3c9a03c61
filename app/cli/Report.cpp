#include "app/cli/Report.h"

#include "app/cli/Json.h"
#include "app/cli/Terminal.h"
#include "engine/analysis/NodeActivity.h"
#include "engine/predict/MemoryPeak.h"
#include "engine/predict/MemoryPlan.h"

namespace heddle::cli {
namespace {

void analyseShown(Report& report) {
    report.analysis = analyse(*report.run);
    if (report.program && !report.program->knowsEdges()) {
        report.analysis.criticalPath.clear();
    } else if (const auto median = report.analysis.medianLaunch) {
        report.slack = slackIn(report.run->topology, report.run->launch(*median));
    }
}

ProgramReport programReportOn(const TracePointer& trace, Ref<ObservedGraph> graph) {
    ProgramReport program{.trace = trace,
                          .shapes = graphsByShape(*trace),
                          .kernels = totalsByKernel(*trace),
                          .idle = idlePeriodsOf(*trace),
                          .memory = memoryUseOf(*trace)};
    program.idleCauses = idleByCause(*trace, program.idle);
    std::vector<std::uint32_t> counts(trace->graphs.size());
    program.launchNumbers.reserve(trace->launches.size());
    for (const ObservedLaunch& launch : trace->launches) {
        program.launchNumbers.push_back(launch.graph ? ++counts[launch.graph.index] : 0);
    }
    for (const ShapeGroup& shape : program.shapes) {
        if (const auto found = std::ranges::find(shape.graphs, graph, &GraphSummary::graph);
            found != shape.graphs.end()) {
            program.detailed = *found;
            program.detailedKernels = totalsByKernel(*trace, graph);
        }
    }
    return program;
}

Bytes graphMemoryPeakOf(const MemoryUse& memory) {
    Bytes peak;
    for (const ProcessMemoryUse& process : memory.processes) {
        peak += process.graphMemory;
    }
    for (const GraphMemoryUse& graph : memory.graphs) {
        peak = std::max(peak, graph.allocNodePeak);
    }
    return peak;
}

} // namespace

Report reportOn(const Document& document, const Graph& graph) {
    const Topology topology(graph);
    return {.graph = graph.name,
            .memoryPeak = graphMemoryPeak(document, topology),
            .memoryPlan = describe(planMemory(document, topology), topology)};
}

Report reportOn(const TracePointer& trace, Ref<ObservedGraph> graph) {
    const SpanTotals spans = spanTotalsOf(*trace);
    const RunPointer run = graph ? runOf(trace, graph) : std::make_shared<Run>();
    Report report{.graph = graph ? run->topology.graph().name : GraphName(),
                  .matchedSpans = spans.matched,
                  .unmatchedSpans = spans.unmatched,
                  .run = run};
    if (!trace->hasCode()) {
        report.busy = trace->spans.empty() ? std::nullopt : std::optional(spans.busy);
        report.program = programReportOn(trace, graph);
        report.program->spansOutsideGraphs = spans.outsideGraphs;
        report.memoryPeak = graphMemoryPeakOf(report.program->memory);
    }
    analyseShown(report);
    if (const auto median = report.analysis.medianLaunch) {
        report.launch = report.program ? report.program->launchNumbers[run->launches[*median].index] : *median + 1;
    }
    if (trace->hasCode()) {
        report.memoryPeak = graphMemoryPeak(run->document, run->topology);
        report.warnings = trace->warnings;
        report.memoryPlan = describe(planMemory(run->document, run->topology), run->topology);
        for (const ObservedLaunch& launch : trace->launches) {
            report.busy = report.busy.value_or(Nanoseconds{}) + busyTimeOf(tracedLaunchOf(*trace, launch));
        }
    }
    if (trace->baseline && trace->baseline != graph) {
        report.baseline = runOf(trace, trace->baseline);
        report.difference = compareWithBaseline(report.analysis, analyse(*report.baseline));
    }
    return report;
}

void narrowTo(Report& report, Ref<ObservedLaunch> launch, std::size_t number) {
    const auto held = std::make_shared<std::pair<RunPointer, Run>>(report.run, *report.run);
    held->second.launches = {launch};
    report.run = {held, &held->second};
    report.launch = number;
    report.isOneLaunch = true;
    analyseShown(report);
}

std::string workOf(const Report& report, NodeIndex node) {
    if (report.program) {
        const Trace& trace = *report.program->trace;
        if (const auto name = trace[report.program->detailed.graph].nodes[node].name) {
            return trace[name].brief;
        }
    }
    const Node& shown = report.run->topology.node(node);
    return shown.as<Kernel>() ? shown.as<Kernel>()->function.text : std::string(spell(shown.kind()));
}

void printReport(const Report& report, Format format) {
    printResult(format == Format::Json ? jsonOf(report) : reportText(report));
}

} // namespace heddle::cli
