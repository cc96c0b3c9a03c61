#include "engine/analysis/report/ComparisonTable.h"

#include <fmt/format.h>

#include <algorithm>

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

/// "LlamaRMSNorm · Mul", or only the work.
std::string sourceAndWorkOf(const Run& run, NodeIndex node) {
    const std::string code = codeNameOf(*run.trace, (*run.trace)[run.graph], node);
    return (code.empty() ? "" : code + " · ") + workOf(run, node);
}

std::uint64_t blocksOf(const Run& run, const std::optional<NodeComparison::Side>& side) {
    const Kernel* kernel = side ? run.topology.node(side->node).as<Kernel>() : nullptr;
    return kernel != nullptr ? kernel->grid.volume() : 0;
}

std::string launchSentence(const Run& before, const RunComparison& comparison) {
    const std::string& name = before.topology.graph().name.text;
    if (!comparison.isRelated) {
        return fmt::format("This graph and \"{}\" are unrelated: under a quarter of their nodes do the same work.",
                           name);
    }
    return comparison.launch ? fmt::format("A traced launch of \"{}\" took {} before. This one: {}.", name,
                                           formatTime(comparison.launch->baseline), describe(*comparison.launch))
                             : "Comparing times needs a traced launch of both graphs.";
}

} // namespace

ReportTable comparisonTable(const Run& before, const Run& after, const RunComparison& comparison) {
    ReportTable table{.summary = launchSentence(before, comparison), .mainColumn = 9};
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

ReportTable comparisonByWorkTable(const Run& before, const Run& after, const RunComparison& comparison) {
    struct Sum {
        std::size_t nodes = 0;
        Nanoseconds before{};
        Nanoseconds after{};
        std::uint64_t blocksBefore = 0;
        std::uint64_t blocksAfter = 0;
        RowSubject subject;
    };
    using Works = std::pair<std::optional<std::string>, std::optional<std::string>>;
    std::map<Works, Sum> byWork;
    for (const NodeComparison& node : comparison.nodes) {
        Sum& sum = byWork[{node.before ? std::optional(sourceAndWorkOf(before, node.before->node)) : std::nullopt,
                           node.after ? std::optional(sourceAndWorkOf(after, node.after->node)) : std::nullopt}];
        if (sum.nodes++ == 0 && node.after) {
            sum.subject = NodeOfRun{node.after->node};
        }
        sum.blocksBefore += blocksOf(before, node.before);
        sum.blocksAfter += blocksOf(after, node.after);
        sum.before += node.before.value_or(NodeComparison::Side{}).added;
        sum.after += node.after.value_or(NodeComparison::Side{}).added;
    }
    std::vector<std::pair<Works, Sum>> sums(byWork.begin(), byWork.end());
    std::ranges::stable_sort(sums, std::greater(),
                             [](const auto& each) { return std::chrono::abs(each.second.after - each.second.before); });
    constexpr std::string_view sumHelp = "The sum of the nodes' median non-overlapped times.";
    ReportTable table{.summary = launchSentence(before, comparison), .mainColumn = 7};
    for (const auto& [works, sum] : sums) {
        table.add({{"Work", "",
                    works.first == works.second
                        ? *works.first
                        : fmt::format("{} → {}", works.first.value_or("(new)"), works.second.value_or("(gone)"))},
                   {"", "before_name", works.first},
                   {"", "after_name", works.second},
                   {"Nodes", "nodes", sum.nodes},
                   {"Blocks", "",
                    sum.blocksBefore == sum.blocksAfter || !works.first || !works.second
                        ? Cell()
                        : Cell(fmt::format("{} → {}", sum.blocksBefore, sum.blocksAfter)),
                    "The sum of the nodes' grids, where it changed."},
                   {"Before", "before_us", sum.before, sumHelp},
                   {"Now", "after_us", sum.after, sumHelp},
                   {"Change", "difference_us", TimeChange{sum.after - sum.before}}},
                  sum.subject);
    }
    return table;
}

} // namespace heddle
