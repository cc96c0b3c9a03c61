#include "engine/analysis/report/ComparisonTable.h"

#include <fmt/format.h>

namespace heddle {
namespace {

/// All unknown where the run lacks the node.
struct SideCells {
    Cell id;
    Cell work;
    Cell duration;
    Cell added;
};

SideCells cellsOf(const Run& run, const std::optional<NodeComparison::Side>& side) {
    if (!side) {
        return {};
    }
    return {run.topology.node(side->node).name.text, workOf(run, side->node), side->duration, side->added};
}

std::string verdictOn(const Run& before, const Run& after, const NodeComparison& node) {
    if (!node.before || !node.after) {
        return node.after ? "added" : "removed";
    }
    if (workOf(before, node.before->node) != workOf(after, node.after->node)) {
        return "other kernel";
    }
    if (node.withinSpread) {
        return "within the spread";
    }
    return node.after->duration < node.before->duration ? "faster" : "slower";
}

} // namespace

ReportTable comparisonTable(const Run& before, const Run& after, const RunComparison& comparison) {
    ReportTable table{.summary = "Comparing times needs a traced launch of both graphs.", .mainColumn = 9};
    if (comparison.launch) {
        table.summary =
            fmt::format("A traced launch of \"{}\" took {} before. This one: {}.", before.topology.graph().name.text,
                        formatTime(comparison.launch->baseline), describe(*comparison.launch));
    }
    for (const NodeComparison& node : comparison.nodes) {
        const SideCells then = cellsOf(before, node.before);
        const SideCells now = cellsOf(after, node.after);
        table.add({{"Node", "", node.after ? nodeLabel(after, node.after->node) : nodeLabel(before, node.before->node)},
                   {"", "before/id", then.id},
                   {"", "before/name", then.work},
                   {"Before", "before/median_us", then.duration, "The node's median duration in the baseline."},
                   {"", "before/added_us", then.added},
                   {"", "after/id", now.id},
                   {"", "after/name", now.work},
                   {"Now", "after/median_us", now.duration, "The node's median duration in this run."},
                   {"", "after/added_us", now.added},
                   {"Non-overlapped change", "difference_us", TimeChange{node.difference()},
                    "The change in how much the node lengthens the launch."},
                   {"", "within_spread", node.withinSpread},
                   {"Verdict", "", verdictOn(before, after, node),
                    "Within the spread, one median lies between the other's 5th and 95th percentiles."}},
                  node.after ? RowSubject(NodeOfRun{node.after->node}) : RowSubject());
    }
    return table;
}

} // namespace heddle
