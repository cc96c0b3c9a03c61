#include "app/cli/ReportText.h"

#include "app/cli/Terminal.h"
#include "engine/analysis/BufferChange.h"
#include "engine/analysis/Reference.h"
#include "engine/analysis/Snapshots.h"
#include "engine/analysis/report/GraphTables.h"
#include "engine/analysis/report/JobTables.h"
#include "engine/analysis/report/MemoryTables.h"
#include "engine/analysis/report/SourceTables.h"
#include "engine/analysis/report/StepTable.h"
#include "engine/analysis/report/TraceTables.h"
#include "engine/predict/MemoryPlan.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>

namespace heddle::cli {
namespace {

constexpr std::size_t maxListed = 40;
constexpr std::size_t maxGraphRows = 64;
constexpr std::size_t maxRankedRows = 10;
constexpr std::uint64_t elementsInText = 4;

/// Nothing if the body is empty.
std::string section(std::string_view title, const std::string& body) {
    return body.empty() ? "" : fmt::format("\n{}\n{}", oneLine(title), body);
}

std::string paragraphs(const std::vector<std::string>& sentences) {
    std::string text;
    for (const std::string& sentence : sentences) {
        text += wrapped(sentence, 2, 4);
    }
    return text;
}

void addTraceFacts(const Report& report, Table& facts) {
    const Trace& trace = *report.trace;
    if (!trace.spans.empty()) {
        const std::string ambiguous = fmt::format("; {} matched by order alone", trace.ambiguous.size());
        facts.add({"Spans", describe(report.spans) + (trace.ambiguous.empty() ? "" : ambiguous)});
    }
    if (report.run->droppedRecords != 0) {
        facts.add({"Dropped", counted(report.run->droppedRecords, "record")});
    }
    if (report.memoryPeak != Bytes{}) {
        facts.add({"Graph memory", formatBytes(report.memoryPeak) + " at the peak, for alloc nodes"});
    }
}

void addTracedFacts(const Report& report, Table& facts) {
    const Trace& trace = *report.trace;
    if (!report.times || !report.launch) {
        facts.add({"Traced", "no launch was traced. " + report.run->device.tracingProblem});
        return;
    }
    const LaunchTimes& times = *report.times;
    const Spread& spread = *report.analysis.tracedTotal;
    if (report.isOneLaunch) {
        facts.add({"Traced", fmt::format("launch {} alone: {}, against a median of {}", *report.launch,
                                         formatTime(spread.median), formatTime(times.spread.median))});
    } else {
        facts.add({"Traced", fmt::format("{}, the median of {} (p5 to p95: {})", formatTime(times.spread.median),
                                         counted(times.spread.samples, "traced launch"), formatSpread(spread))});
        facts.add({"Slowest", fmt::format("{}, launch {}", formatTime(times.longest),
                                          launchNumbersOf(trace)[times.slowestLaunch.index])});
    }
    const KernelTotals nodes = totalsByKernel(trace, trace[report.run->launches[*report.analysis.medianLaunch]].spans);
    facts.add({fmt::format("Launch {}", *report.launch),
               fmt::format("GPU busy for {}; nodes take {} with their overlap, and gaps {}",
                           formatTime(report.analysis.busy), formatTime(nodes.reported), formatTime(nodes.gaps))});
}

void addUpdateFacts(const Updated& update, Table& facts) {
    const std::string refusal = update.planned == update.method
                                    ? ""
                                    : fmt::format(" (the driver refused the planned {})", methodName(update.planned));
    facts.add(
        {"Update method", fmt::format("{}, in {}{}", methodName(update.method), formatTime(update.time), refusal)});
    for (const Reason& reason : std::views::take(update.reasons, maxListed)) {
        facts.add({"", reason.message});
    }
}

Table launchFacts(const Report& report) {
    Table facts("ll");
    if (const auto& total = report.analysis.total) {
        facts.add({"Launch", fmt::format("{}, the median of {} (p5 to p95: {})", formatTime(total->median),
                                         counted(total->samples, "untraced launch"), formatSpread(*total))});
    } else if (!report.run->complete) {
        facts.add({"Launch", "not timed: the recording ends before the untraced launches"});
    }
    if (report.difference) {
        facts.add({"Baseline", fmt::format("{}; this run: {}", formatTime(report.difference->baseline),
                                           describe(*report.difference))});
    }
    addTracedFacts(report, facts);
    if (report.run->update) {
        addUpdateFacts(*report.run->update, facts);
    }
    return facts;
}

std::string headlineOf(const Trace& trace) {
    std::string text = fmt::format("{} of {}", sourceName(trace), counted(trace.graphs.size(), "graph"));
    if (!hasOnlyGraphs(trace)) {
        text += " and " + counted(trace.launches.size(), "launch");
    }
    if (trace.processes.size() > 1) {
        text += " in " + counted(trace.processes.size(), "process");
    }
    const std::string devices = deviceNames(trace);
    return wrapped(devices.empty() ? text : text + ", on " + devices, 0, 2);
}

/// The report has opened with the table's summary.
std::string stepText(const Report& report) {
    ReportTable table = stepTable(report.steps);
    table.summary.clear();
    return textOf(table, maxRankedRows + 4);
}

std::string jobText(const Trace& trace) {
    if (!isJob(trace)) {
        return "";
    }
    const JobTimes job = jobTimesOf(trace);
    return section("Ranks", textOf(rankTable(job), maxGraphRows)) +
           section("Collectives with the longest waits",
                   textOf(collectiveTable(trace, job, maxRankedRows), maxRankedRows));
}

std::string sourceText(const Report& report) {
    const Run& run = *report.run;
    std::string text;
    if (run.graph && (*run.trace)[run.graph].hasSource()) {
        text +=
            section("By function", textOf(sourceTable(run, report.analysis, SourceGrouping::Function), maxRankedRows)) +
            section("By line", textOf(sourceTable(run, report.analysis, SourceGrouping::Line), maxRankedRows));
    }
    if (report.tensors && !report.tensors->pool().nodes.empty()) {
        const PoolProfile& pool = report.tensors->pool();
        text +=
            section("Its private pool, at the peak",
                    textOf(aliveTable(*run.trace, run.graph, *report.tensors, pool.nodes[pool.peak]), maxRankedRows));
    }
    return text;
}

std::string comparisonText(const ComparedRun& compared) {
    const std::string step = compared.step ? paragraphs({stepSentence(*compared.step)}) : "";
    if (!compared.isRelated || compared.nodes.rows.empty()) {
        return step + paragraphs({compared.nodes.summary});
    }
    return step + textOf(compared.nodes.rows.size() > maxListed ? compared.byWork : compared.nodes, maxListed);
}

/// The figures that take the whole trace to be on one clock, and then those of the graph's launches.
std::string programText(const Report& report) {
    const Trace& trace = *report.trace;
    Table facts("ll");
    if (report.busy) {
        const Nanoseconds last = std::ranges::max_element(trace.spans, {}, &GpuSpan::end)->end;
        facts.add({"GPU busy", fmt::format("{} of the {} from the first span to the last", formatTime(*report.busy),
                                           formatTime(last - trace.spans.front().start))});
    } else {
        facts.add({"Times", hasOnlyGraphs(trace) ? "none in a dump: join a trace to it with --graph"
                                                 : "none: nothing on the GPU was traced"});
    }
    addTraceFacts(report, facts);
    const KernelTotals kernels = totalsByKernel(trace);
    std::string text =
        headlineOf(trace) + paragraphs(headlinesOf(report)) + '\n' + facts.text() + jobText(trace) +
        section("The median step", stepText(report)) +
        section("Graphs with the same topology", textOf(topologyTable(report), maxListed)) +
        section("Graphs", textOf(graphTable(report), maxGraphRows)) +
        section("Totals by kernel", textOf(kernelTable(trace, kernels), maxRankedRows)) +
        section("Idle between launches", textOf(idleCauseTable(trace, report.idle), maxRankedRows)) +
        section("Memory of each process", textOf(processMemoryTable(trace, report.memory), maxListed)) +
        section("Memory that graphs share", textOf(sharedMemoryTable(trace, report.memory), maxRankedRows)) +
        section("Memory of each GPU", textOf(deviceMemoryTable(report.memory), maxListed));
    if (report.times) {
        const std::string& name = report.run->topology.graph().name.text;
        text += section(fmt::format("In detail: \"{}\"", shortened(name, 80)), launchFacts(report).text());
        if (report.kernels.reported < kernels.reported / 10 * 9) {
            text += section("Its totals by kernel", textOf(kernelTable(trace, report.kernels), maxRankedRows));
        }
    }
    return text + sourceText(report);
}

/// A run or a document, which is about one graph from its first line.
std::string loneGraphText(const Report& report) {
    const Run& run = *report.run;
    std::string headline = run.topology.graph().name.text;
    Table facts = report.trace ? launchFacts(report) : Table("ll");
    if (report.trace) {
        headline += fmt::format(", {} on {}", run.started.mode == LaunchMode::Graph ? "as a graph" : "as plain streams",
                                run.device.name);
        addTraceFacts(report, facts);
    } else {
        facts.add({"Graph memory",
                   report.memoryPeak == Bytes{} ? "none" : formatBytes(report.memoryPeak) + " at the peak, predicted"});
        facts.add({"Times", "none in a document: `heddle run` measures them"});
    }
    return oneLine(headline) + '\n' + facts.text();
}

std::string nodesText(const Report& report) {
    ReportTable table = nodeTable(report);
    if (table.rows.size() <= maxListed) {
        return section("Nodes", textOf(table, maxListed));
    }
    table.sortBy(*table.mainColumn, true);
    return section("Nodes with the most non-overlapped time", textOf(table, maxListed));
}

std::string criticalPathText(const Report& report) {
    const Topology& topology = report.run->topology;
    const std::vector<NodeIndex>& path = report.analysis.criticalPath;
    if (path.empty()) {
        return report.knowsEdges() ? "" : "  A trace has no edges. Join a dump to it with --graph.\n";
    }
    std::vector<std::string_view> names;
    for (const NodeIndex node : std::views::take(path, maxListed)) {
        names.push_back(topology.node(node).name.text);
    }
    if (path.size() > names.size()) {
        names.insert(names.end(), {"…", topology.node(path.back()).name.text});
    }
    std::string summary =
        fmt::format("{} of {} in launch {}", path.size(), counted(topology.size(), "node"), *report.launch);
    const auto gapBefore = [&](NodeIndex node) { return report.slack[node].value_or(NodeSlack{}).gap; };
    if (const NodeIndex widest = std::ranges::max(path, {}, gapBefore); gapBefore(widest) > Nanoseconds{}) {
        summary += fmt::format("; its widest gap is {}, before {}", formatTime(*gapBefore(widest)),
                               topology.node(widest).name.text);
    }
    return wrapped(summary, 2, 2) + wrapped(fmt::format("{}", fmt::join(names, " → ")), 2, 2);
}

std::string buffersText(const Report& report) {
    Table table("llll");
    for (const BufferContents& buffer : report.run->buffers) {
        std::vector<std::string> first;
        for (std::uint64_t index = 0; index < std::min(heldElements(buffer), elementsInText); ++index) {
            first.push_back(formatElement(buffer, index));
        }
        table.add({buffer.name.text, fmt::format("{} × {}", spell(buffer.type), buffer.count),
                   fmt::format("{}{}", fmt::join(first, ", "), buffer.count > first.size() ? ", …" : ""),
                   report.baseline ? std::string(spell(changeOf(buffer, *report.baseline))) : ""});
    }
    return table.text();
}

std::string referencesText(const Run& run) {
    Table table("ll");
    for (const BufferContents& contents : run.buffers) {
        if (const Buffer* buffer = run.document.find(contents.name); buffer != nullptr && contents.reference) {
            table.add({contents.name.text, describe(*contents.reference, *buffer)});
        }
    }
    return table.text();
}

std::string logText(const std::vector<Logged>& log) {
    std::string text;
    for (const Logged& entry : log) {
        for (std::size_t start = 0, end = 0; start < entry.text.size(); start = end + 1) {
            end = std::min(entry.text.find('\n', start), entry.text.size());
            text += fmt::format("  {}\n", entry.text.substr(start, end - start));
        }
    }
    return text;
}

} // namespace

std::string reportText(const Report& report, const Answers& answers) {
    const Run& run = *report.run;
    std::string text =
        report.trace && report.trace->knowsTimeBetweenLaunches() ? programText(report) : loneGraphText(report);
    if (run.replay && run.document.snapshot) {
        text += section("Snapshot",
                        paragraphs(describe(*run.replay, run.document)) + paragraphs((*run.document.snapshot)->notes));
    }
    if (report.times) {
        text += nodesText(report) + section("Critical path", criticalPathText(report)) +
                section("Overlap", textOf(overlapTable(run, rankedOverlaps(report.analysis)), maxListed));
    }
    text += section("Memory plan", paragraphs(describe(planMemory(run.document, run.topology), run.topology))) +
            section("Buffers", buffersText(report)) + section("References", referencesText(run)) +
            section("Log", logText(run.log)) +
            section("What this file cannot tell", report.trace ? paragraphs(report.trace->limits) : "");
    if (answers.compared) {
        text += section("Compared with " + answers.compared->file, comparisonText(*answers.compared));
    }
    if (answers.whatIf) {
        text += section(fmt::format("What if {}?", fmt::join(answers.whatIf->changes, ", and ")),
                        paragraphs({fmt::format("Launch {}: {}", *report.launch, describe(answers.whatIf->estimate)),
                                    std::string(estimateCaveat)}));
    }
    return text + section("Over the limit", paragraphs(answers.exceeded));
}

} // namespace heddle::cli
