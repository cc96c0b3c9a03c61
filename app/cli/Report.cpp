#include "app/cli/Report.h"

#include "app/cli/Json.h"
#include "app/cli/Terminal.h"
#include "engine/analysis/MemoryPeak.h"
#include "engine/analysis/NodeActivity.h"

namespace heddle::cli {

Report reportOn(const Document& document, const Graph& graph) {
    return {graph.name, graphMemoryPeak(document, Topology(graph))};
}

Report reportOn(const Recording& recording, const RunPointer& run) {
    Report report{.graph = run->topology.graph().name,
                  .memoryPeak = graphMemoryPeak(run->document, run->topology),
                  .run = run,
                  .analysis = analyse(*run)};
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

void printReport(const Report& report, Format format) {
    printResult(format == Format::Json ? jsonOf(report) : reportText(report));
}

} // namespace heddle::cli
