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
        report.slack = slackIn(report.run->topology, report.run->launches[*median]);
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

Report reportOn(const Recording& recording, const RunPointer& run) {
    Report report{.graph = run->topology.graph().name,
                  .memoryPeak = graphMemoryPeak(run->document, run->topology),
                  .run = run,
                  .warnings = warningsOf(recording),
                  .memoryPlan = describe(planMemory(run->document, run->topology), run->topology)};
    analyseShown(report);
    if (report.analysis.medianLaunch) {
        report.launch = *report.analysis.medianLaunch + 1;
    }
    if (recording.baseline && recording.baseline != run) {
        report.baseline = recording.baseline;
        report.difference = compareWithBaseline(report.analysis, analyse(*recording.baseline));
    }
    for (const RunPointer& each : recording.runs) {
        for (const TracedLaunch& launch : each->launches) {
            report.busy = report.busy.value_or(Nanoseconds{}) + busyTimeOf(launch);
            for (const Span& span : launch.spans) {
                ++(span.node ? report.matchedSpans : report.unmatchedSpans);
            }
        }
    }
    return report;
}

Report reportOn(const TracePointer& trace, Ref<ObservedGraph> graph) {
    const SpanTotals spans = spanTotalsOf(*trace);
    const GraphRun run = runOf(*trace, graph);
    Report report{.graph = graph ? (*trace)[graph].topology.graph().name : GraphName(),
                  .busy = trace->spans.empty() ? std::nullopt : std::optional(spans.busy),
                  .matchedSpans = spans.matched,
                  .unmatchedSpans = spans.unmatched,
                  .run = run.run,
                  .program = programReportOn(trace, graph)};
    report.program->spansOutsideGraphs = spans.outsideGraphs;
    report.memoryPeak = graphMemoryPeakOf(report.program->memory);
    analyseShown(report);
    if (const auto median = report.analysis.medianLaunch) {
        report.launch = report.program->launchNumbers[run.launches[*median].index];
    }
    return report;
}

void narrowTo(Report& report, TracedLaunch launch, std::size_t number) {
    auto run = std::make_shared<Run>(*report.run);
    run->launches = {std::move(launch)};
    report.run = run;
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
