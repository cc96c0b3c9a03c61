#include "app/cli/Input.h"
#include "app/cli/ReportChoices.h"
#include "engine/analysis/NodeActivity.h"

#include <fmt/format.h>

namespace heddle::cli {
namespace {

/// The last run of the executable that kept the GPU busy longest. The baseline is there to be compared with, so it
/// is chosen only if nothing else can be.
Ref<ObservedGraph> busiestRun(const Trace& trace, const ReportOptions& options) {
    std::map<std::pair<std::uint32_t, ExecutableId>, Nanoseconds> busy;
    std::vector<const Run*> candidates;
    for (const Run& run : trace.runs) {
        for (std::size_t launch = 0; launch < run.launches.size(); ++launch) {
            busy[{run.started.process, run.started.executable}] += busyTimeOf(run.launch(launch));
        }
        if (!options.graphName || run.topology.graph().name.text == *options.graphName) {
            candidates.push_back(&run);
        }
    }
    if (candidates.empty()) {
        throw FileError(options.input.file,
                        fmt::format("no graph called \"{}\" was run", options.graphName.value_or("")));
    }
    return (*std::ranges::max_element(candidates.rbegin(), candidates.rend(), {},
                                      [&](const Run* run) {
                                          return std::pair(run->graph != trace.baseline,
                                                           busy[{run->started.process, run->started.executable}]);
                                      }))
        ->graph;
}

Report reportOnFile(const ReportOptions& options) {
    const FileContents contents = options.graph ? openJoined(options.input, *options.graph) : openInput(options.input);
    const std::size_t runs = traceOf(contents) ? traceOf(contents)->runs.size() : 0;
    if (options.run && (*options.run == 0 || *options.run > runs)) {
        throw FileError(options.input.file,
                        fmt::format("there is no run {}; it holds {}", *options.run, counted(runs, "run")));
    }
    if (runs > 0) {
        return reportOn(traceOf(contents), options.run
                                               ? Ref<ObservedGraph>{static_cast<std::uint32_t>(*options.run - 1)}
                                               : busiestRun(*traceOf(contents), options));
    }
    if (const auto* trace = std::get_if<TracePointer>(&contents)) {
        if (!options.graphName) {
            return reportOn(*trace, busiestGraph(**trace));
        }
        return reportOn(*trace,
                        {static_cast<std::uint32_t>(pickTracedGraph(**trace, options.graphName, options.input.file))});
    }
    const Document& document = documentOf(contents);
    return reportOn(document, pickGraph(document, options.graphName, options.input.file));
}

ComparedRun compareWithOther(const Report& report, const ReportOptions& options) {
    requireTraced(report, "--compare");
    Report other = reportOnFile({.input = {.file = *options.compare}, .graph = options.compareGraph});
    if (other.program) {
        const TracePointer trace = other.program->trace;
        if (const auto graph = counterpartOf(report.run->topology, *trace); graph != other.program->detailed.graph) {
            other = reportOn(trace, graph);
        }
    }
    if (!other.analysis.medianLaunch) {
        throw FileError(*options.compare, "has no traced launch of a graph to compare with");
    }
    ComparedRun compared{
        *options.compare, other.run, {}, compareRuns(*other.run, other.analysis, *report.run, report.analysis)};
    compared.works.reserve(other.run->topology.size());
    for (NodeIndex node = 0; node < other.run->topology.size(); ++node) {
        compared.works.push_back(workOf(other, node));
    }
    return compared;
}

} // namespace

Exit reportCommand(const ReportOptions& options, Format format) {
    Report report = reportOnFile(options);
    if (options.launch) {
        chooseLaunch(report, *options.launch);
    }
    if (options.compare) {
        report.compared = compareWithOther(report, options);
    }
    if (!options.whatIf.empty()) {
        report.whatIf = askWhatIf(report, options.whatIf);
    }
    printReport(report, format);
    return Exit::Fine;
}

} // namespace heddle::cli
