#include "engine/analysis/report/GraphTables.h"

#include <fmt/format.h>

#include <algorithm>

namespace heddle {
namespace {

std::string overlapSummary(EdgeKnowledge known, const std::vector<Overlap>& overlaps) {
    if (known == EdgeKnowledge::None) {
        return "A trace has no edges. Join a dump of the same graph to it.";
    }
    if (known == EdgeKnowledge::Ends) {
        return fmt::format("{} overlapped. The file has no edge types, so a programmatic edge that got no overlap "
                           "cannot be told from a default edge.",
                           counted(overlaps.size(), "edge"));
    }
    if (overlaps.empty()) {
        return "This graph has no programmatic (PDL) edges.";
    }
    const auto without = std::ranges::count(overlaps, Nanoseconds{}, &Overlap::overlap);
    return fmt::format("{} of {} got overlap.", std::ssize(overlaps) - without,
                       counted(overlaps.size(), "programmatic edge"));
}

} // namespace

ReportTable nodeTable(const Report& report) {
    const Run& run = *report.run;
    const bool hasLoops =
        std::ranges::any_of(report.analysis.nodes, [](const auto& times) { return times && times->iterations > 1; });
    ReportTable table{.mainColumn = 7};
    for (const NodeIndex node : run.topology.order()) {
        if (const NodeTimes* times = report.analysis.timesOf(node)) {
            const std::optional<NodeSlack>& slack = report.slack[node];
            const NodeDetails& details = (*run.trace)[run.graph].detailsOf(node);
            const Frame* line = details.line ? &(*run.trace)[details.line] : nullptr;
            const auto label =
                std::ranges::find_if(details.notes, [](const auto& note) { return note.first == "Label"; });
            table.add(
                {{"Node", "id", run.topology.node(node).name.text},
                 {"", "kind", spell(run.topology.node(node).kind())},
                 {"Work", "name", workOf(run, node)},
                 {"Median", "median_us", times->duration.median},
                 {"p5", "p5_us", times->duration.low},
                 {"p95", "p95_us", times->duration.high},
                 {"", "launches", times->duration.samples},
                 {"Non-overlapped", "added_us", times->added},
                 {hasLoops ? "Iterations" : "", "iterations", times->iterations},
                 {"Gap", "gap_us", slack ? Cell(slack->gap) : Cell()},
                 {"Slack", "slack_us", slack ? Cell(slack->slack) : Cell()},
                 {"", "source/file", line != nullptr ? Cell(line->file) : Cell()},
                 {"", "source/line", line != nullptr && line->line != 0 ? Cell(std::uint64_t{line->line}) : Cell()},
                 {"", "source/function", line != nullptr ? Cell(line->function) : Cell()},
                 {"", "source/operator",
                  details.frameworkOperator ? Cell((*run.trace)[details.frameworkOperator]) : Cell()},
                 {"Source", "", line != nullptr ? Cell(placeName(*line)) : Cell()},
                 {"Label", "label", label != details.notes.end() ? Cell(label->second) : Cell()}},
                NodeOfRun{node});
        }
    }
    return table;
}

ReportTable overlapTable(const Run& run, const std::vector<Overlap>& overlaps) {
    if (run.launches.empty()) {
        return {"No launch of this graph was traced."};
    }
    ReportTable table{.summary = overlapSummary((*run.trace)[run.graph].edges, overlaps), .mainColumn = 5};
    for (const Overlap& edge : overlaps) {
        table.add({{"From", "", nodeLabel(run, edge.from)},
                   {"To", "", nodeLabel(run, edge.to)},
                   {"", "from", run.topology.node(edge.from).name.text},
                   {"", "to", run.topology.node(edge.to).name.text},
                   {"", "type", spell(edge.type)},
                   {"Overlap", "overlap_us", edge.overlap, "The median time in which both ran."},
                   {"Work", "work_us", edge.work, "The part of the overlap in which the second ran beside the first."},
                   {"Waiting", "waiting_us", edge.waiting, "The part in which the second was held in its wait."},
                   {"After", "after_us", edge.after, "How long the second ran once the first had ended."},
                   {"Trigger", "trigger_us", edge.trigger, "From the start of the first until it called the trigger."}},
                  EdgeOfRun{edge.from, edge.to});
    }
    return table;
}

std::vector<Overlap> rankedOverlaps(const RunAnalysis& analysis) {
    std::vector<Overlap> ranked = analysis.overlaps;
    std::ranges::stable_sort(ranked, std::greater(), [](const Overlap& edge) {
        return std::pair(edge.overlap == Nanoseconds{}, edge.overlap);
    });
    return ranked;
}

} // namespace heddle
