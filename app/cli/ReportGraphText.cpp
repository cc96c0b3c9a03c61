#include "app/cli/ReportText.h"
#include "app/cli/Terminal.h"
#include "engine/analysis/EdgeOverlaps.h"
#include "engine/analysis/NodeActivity.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace heddle::cli {
namespace {

constexpr std::size_t maxNodeRows = 15;
constexpr std::size_t maxEdgeRows = 8;
constexpr std::size_t workWidth = 30;

std::string idOf(const Run& run, NodeIndex node) {
    return shortened(run.topology.node(node).name.text, 12);
}

std::string shareOf(Nanoseconds part, Nanoseconds whole) {
    return whole == Nanoseconds{} ? "" : fmt::format("{:.1f}%", 100 * toMicroseconds(part) / toMicroseconds(whole));
}

std::optional<Nanoseconds> gapBefore(const Report& report, NodeIndex node) {
    return report.slack.empty() || !report.slack[node] ? std::nullopt : report.slack[node]->gap;
}

std::string launchSummaryText(const Report& report) {
    const ProgramReport& program = *report.program;
    const LaunchTimes& times = *program.detailed.times;
    const TracedLaunch launch = report.run->launch(*report.analysis.medianLaunch);
    Nanoseconds reported{};
    for (const Span& span : launch.spans) {
        reported += span.duration();
    }
    const Spread& spread = *report.analysis.tracedTotal;
    Table table("ll");
    if (report.isOneLaunch) {
        table.add({"Launch", fmt::format("{} alone: {}, against a median of {}", *report.launch,
                                         formatTime(spread.median), formatTime(times.median))});
    } else {
        table.add({"Launch", fmt::format("{}, the median of {} traced (p5 to p95: {})", formatTime(times.median),
                                         times.traced, formatSpread(spread))});
        table.add({"Slowest", fmt::format("{}, launch {}", formatTime(times.longest),
                                          program.launchNumbers[times.slowestLaunch.index])});
    }
    table.add({"Nodes", fmt::format("take {}, or {} non-overlapped, in launch {}; gaps between them take {}",
                                    formatTime(reported), formatTime(report.analysis.busy), *report.launch,
                                    formatTime(lengthOf(launch) - report.analysis.busy))});
    return table.text();
}

std::string heaviestNodesText(const Report& report) {
    const RunAnalysis& analysis = report.analysis;
    std::vector<NodeIndex> nodes;
    std::ranges::copy_if(report.run->topology.order(), std::back_inserter(nodes),
                         [&](NodeIndex node) { return analysis.timesOf(node) != nullptr; });
    if (nodes.size() > maxNodeRows) {
        std::ranges::stable_sort(nodes, std::greater(), [&](NodeIndex node) { return analysis.timesOf(node)->added; });
    }
    Table table("llrrrrr");
    const bool knowsEdges = !report.slack.empty();
    table.add({"node", "", "median", "p95", "non-overlapped", knowsEdges ? "gap" : "", knowsEdges ? "slack" : ""});
    for (const NodeIndex node : firstOf(nodes, maxNodeRows)) {
        const NodeTimes& times = *analysis.timesOf(node);
        const auto gap = gapBefore(report, node);
        table.add({idOf(*report.run, node), shortened(workOf(report, node), workWidth),
                   formatTime(times.duration.median), formatTime(times.duration.high), formatTime(times.added),
                   gap ? formatTime(*gap) : "", slackText(report, node)});
    }
    return nodes.empty() ? ""
                         : section(nodes.size() > maxNodeRows ? "Nodes with the most non-overlapped time" : "Nodes",
                                   table.text() + restNote(nodes.size(), maxNodeRows));
}

std::string observedPathText(const Report& report) {
    const auto& path = report.analysis.criticalPath;
    if (path.empty()) {
        return report.program->knowsEdges() ? "" : "  A trace has no edges. Join a dump to it with --graph.\n";
    }
    std::vector<std::string> names;
    for (const NodeIndex node : firstOf(path, maxListed / 2)) {
        names.push_back(idOf(*report.run, node));
    }
    if (path.size() > names.size()) {
        names.insert(names.end(), {"…", idOf(*report.run, path.back())});
    }
    const NodeIndex widest =
        std::ranges::max(path, {}, [&](NodeIndex node) { return gapBefore(report, node).value_or(Nanoseconds{}); });
    const auto gap = gapBefore(report, widest);
    return wrapped(fmt::format("{} of {} in launch {}{}", path.size(), counted(report.run->topology.size(), "node"),
                               *report.launch,
                               gap ? fmt::format("; its widest gap is {}, before {}", formatTime(*gap),
                                                 idOf(*report.run, widest))
                                   : ""),
                   2, 2) +
           wrapped(fmt::format("{}", fmt::join(names, " → ")), 2, 2);
}

std::string observedOverlapsText(const Report& report) {
    const EdgeOverlaps edges = edgeOverlapsOf(report.analysis);
    const auto ends = [&](const Overlap& edge) {
        return idOf(*report.run, edge.from) + " → " + idOf(*report.run, edge.to);
    };
    Table table("lllr");
    for (const auto* part : {&edges.with, &edges.without}) {
        for (const Overlap& edge : firstOf(*part, maxEdgeRows)) {
            table.add({ends(edge), shortened(workOf(report, edge.from), workWidth),
                       shortened(workOf(report, edge.to), workWidth),
                       edge.overlap > Nanoseconds{} ? formatTime(edge.overlap) : "none"});
        }
    }
    const std::size_t listed = std::min(edges.with.size(), maxEdgeRows) + std::min(edges.without.size(), maxEdgeRows);
    const bool isInferred = (*report.program->trace)[report.program->detailed.graph].edges == EdgeKnowledge::Ends;
    const std::string title =
        isInferred ? fmt::format("Overlap on {} (a dump has no edge types, so those without any are not known)",
                                 counted(edges.with.size(), "edge"))
                   : fmt::format("Overlap on {} of {}", edges.with.size(),
                                 counted(report.analysis.overlaps.size(), "programmatic edge"));
    return section(title, table.text() + restNote(report.analysis.overlaps.size(), listed));
}

std::string comparisonText(const Report& report) {
    const ComparedRun& other = *report.compared;
    const BaselineDifference& launch = *other.comparison.launch;
    const auto added = [](const std::optional<NodeComparison::Side>& side) {
        return side ? formatTime(side->added) : "absent";
    };
    Table table("llrrrl");
    table.add({"node", "", "non-overlapped there", "here", "change"});
    for (const NodeComparison& node : firstOf(other.comparison.nodes, maxNodeRows)) {
        const bool isReplaced =
            node.before && node.after && other.works[node.before->node] != workOf(report, node.after->node);
        const std::string_view remark = node.withinSpread ? "within spread" : "";
        table.add({node.after ? idOf(*report.run, node.after->node) : idOf(*other.run, node.before->node),
                   shortened(node.after ? workOf(report, node.after->node) : other.works[node.before->node], workWidth),
                   added(node.before), added(node.after),
                   (node.difference() > Nanoseconds{} ? "+" : "") + formatTime(node.difference()),
                   std::string(isReplaced ? "other kernel" : remark)});
    }
    return wrapped(fmt::format("A traced launch of \"{}\" took {} there; this one: {}",
                               other.run->topology.graph().name.text, formatTime(launch.baseline), describe(launch)),
                   2, 2) +
           table.text() + restNote(other.comparison.nodes.size(), maxNodeRows);
}

} // namespace

std::string section(std::string_view title, const std::string& body) {
    return body.empty() ? "" : fmt::format("\n{}\n{}", oneLine(title), body);
}

std::string restNote(std::size_t count, std::size_t listed) {
    return count > listed ? fmt::format("  … and {} more, which --json lists\n", count - listed) : "";
}

std::string slackText(const Report& report, NodeIndex node) {
    if (report.slack.empty() || !report.slack[node]) {
        return "";
    }
    return report.slack[node]->slack == Nanoseconds{} ? "none" : formatTime(report.slack[node]->slack);
}

std::string kernelTotalsText(const KernelTotals& totals) {
    constexpr std::size_t maxKernelRows = 10;
    Table table("lrrrr");
    table.add({"kernel", "runs", "kernel time", "non-overlapped", "share"});
    for (const KernelTotal& row : firstOf(totals.rows, maxKernelRows)) {
        table.add({shortened(row.name, 48), std::to_string(row.count), formatTime(row.reported), formatTime(row.added),
                   shareOf(row.added, totals.added)});
    }
    return totals.rows.empty() ? "" : table.text() + restNote(totals.rows.size(), maxKernelRows);
}

std::string observedGraphText(const Report& report) {
    const ProgramReport& program = *report.program;
    if (!program.detailed.times) {
        return "";
    }
    const bool isAllOfIt = program.detailedKernels.reported >= program.kernels.reported / 10 * 9;
    return section(fmt::format("In detail: \"{}\"", shortened(report.graph.text, 80)), launchSummaryText(report)) +
           section("Its totals by kernel", isAllOfIt ? "" : kernelTotalsText(program.detailedKernels)) +
           heaviestNodesText(report) + section("Critical path", observedPathText(report)) +
           observedOverlapsText(report);
}

std::string questionsText(const Report& report) {
    std::string text;
    if (report.compared) {
        text += section("Compared with " + report.compared->file, comparisonText(report));
    }
    if (report.whatIf) {
        text += section(fmt::format("What if {}?", fmt::join(report.whatIf->changes, ", and ")),
                        wrapped(fmt::format("Launch {}: {}", *report.launch, describe(report.whatIf->estimate)), 2, 2) +
                            wrapped(estimateCaveat, 2, 2));
    }
    return text;
}

} // namespace heddle::cli
