#include "engine/analysis/report/Report.h"

#include "engine/predict/MemoryPeak.h"

#include <algorithm>

namespace heddle {
namespace {

void analyseLaunches(Report& report) {
    const Run& run = *report.run;
    report.analysis = analyse(run);
    report.slack.resize(run.topology.size());
    if (const auto median = report.analysis.medianLaunch) {
        report.launch = launchNumbersOf(*report.trace)[run.launches[*median].index];
        if (report.knowsEdges()) {
            report.slack = slackIn(run.topology, run.launch(*median));
        } else {
            report.analysis.criticalPath.clear();
        }
    }
}

/// What the driver reserved or, if that is less, what one graph can hold. Only graphs that share a clock share memory.
Bytes memoryPeakOf(const Report& report) {
    Bytes peak;
    for (const ProcessMemoryUse& process : report.memory.processes) {
        peak += process.graphMemory;
    }
    for (const GraphMemoryUse& use : report.memory.graphs) {
        if (use.graph == report.run->graph || report.trace->knowsTimeBetweenLaunches()) {
            peak = std::max(peak, use.allocNodePeak);
        }
    }
    return peak;
}

} // namespace

Report reportOn(const Document& document, const Graph& graph) {
    const auto run = std::make_shared<Run>(Run{.document = document, .topology = Topology(graph)});
    return {.run = run, .memoryPeak = graphMemoryPeak(document, run->topology)};
}

Report reportOn(const TracePointer& trace, Ref<ObservedGraph> graph) {
    Report report{.trace = trace,
                  .run = graph ? runOf(trace, graph) : std::make_shared<Run>(Run{.topology = Topology({.name = {}})}),
                  .spans = spanTotalsOf(*trace),
                  .shapes = graphsByShape(*trace),
                  .memory = memoryUseOf(*trace),
                  .idle = idlePeriodsOf(*trace),
                  .kernels = graph ? totalsByKernel(*trace, graph) : KernelTotals()};
    report.steps = stepsOf(*trace, report.idle);
    if (graph && !observationsOf(*trace).tensors.empty()) {
        report.tensors = std::make_shared<const GraphTensors>(*trace, graph);
    }
    report.memoryPeak = memoryPeakOf(report);
    if (const GraphSummary* summary = summaryOf(report.shapes, graph)) {
        report.times = summary->times;
    }
    analyseLaunches(report);
    if (report.launch || !trace->spans.empty()) {
        report.busy = report.spans.busy;
    }
    if (trace->baseline && trace->baseline != graph) {
        report.baseline = runOf(trace, trace->baseline);
        report.difference = compareWithBaseline(report.analysis, analyse(*report.baseline));
    }
    return report;
}

void narrowTo(Report& report, Ref<ObservedLaunch> launch) {
    const auto run = std::make_shared<Run>(*report.run);
    run->launches = {launch};
    report.run = run;
    report.isOneLaunch = true;
    report.kernels = totalsByKernel(*report.trace, (*report.trace)[launch].spans);
    analyseLaunches(report);
}

} // namespace heddle
