#include "engine/analysis/CompareRuns.h"

#include "engine/predict/NodePairs.h"

#include <algorithm>
#include <tuple>

namespace heddle {
namespace {

std::optional<BaselineDifference> differenceOf(std::optional<Spread> before, std::optional<Spread> after) {
    return compareWithBaseline(RunAnalysis{.total = after}, RunAnalysis{.total = before});
}

std::optional<NodeComparison::Side> sideOf(const RunAnalysis& analysis, std::optional<NodeIndex> node) {
    const NodeTimes* times = node ? analysis.timesOf(*node) : nullptr;
    return times ? std::optional(NodeComparison::Side{*node, times->duration.median, times->added}) : std::nullopt;
}

std::vector<std::uint64_t> sortedSignatures(const Topology& topology) {
    std::vector<std::uint64_t> signatures;
    signatures.reserve(topology.size());
    for (NodeIndex node = 0; node < topology.size(); ++node) {
        signatures.push_back(signatureOf(topology.node(node)));
    }
    std::ranges::sort(signatures);
    return signatures;
}

} // namespace

bool areWithinSpread(const Spread& before, const Spread& after) {
    return differenceOf(before, after)->withinSpread;
}

RunComparison compareRuns(const Run& before, const RunAnalysis& beforeAnalysis, const Run& after,
                          const RunAnalysis& afterAnalysis) {
    RunComparison comparison{differenceOf(beforeAnalysis.tracedTotal, afterAnalysis.tracedTotal), {}};
    const auto add = [&](std::optional<NodeIndex> old, std::optional<NodeIndex> now) {
        NodeComparison node{sideOf(beforeAnalysis, old), sideOf(afterAnalysis, now)};
        if (node.before && node.after) {
            node.withinSpread =
                areWithinSpread(beforeAnalysis.timesOf(*old)->duration, afterAnalysis.timesOf(*now)->duration);
        }
        if (node.before || node.after) {
            comparison.nodes.push_back(node);
        }
    };
    const NodePairs pairs =
        pairNodes(before.topology, after.topology, {.areNamed = before.trace->hasCode() && after.trace->hasCode()});
    for (const NodeIndex node : after.topology.order()) {
        add(pairs.previous[node], node);
    }
    for (const NodeIndex old : before.topology.order()) {
        if (!pairs.next[old]) {
            add(old, std::nullopt);
        }
    }
    std::ranges::stable_sort(comparison.nodes, std::greater(),
                             [](const NodeComparison& node) { return std::chrono::abs(node.difference()); });
    return comparison;
}

Ref<ObservedGraph> counterpartOf(const Topology& topology, const Trace& other) {
    std::vector<std::size_t> traced(other.graphs.size());
    for (const ObservedLaunch& launch : other.launches) {
        if (launch.graph && !launch.spans.empty()) {
            ++traced[launch.graph.index];
        }
    }
    const auto wanted = sortedSignatures(topology);
    Ref<ObservedGraph> best;
    std::tuple<bool, double, bool, std::size_t> bestFit;
    for (std::uint32_t graph = 0; graph < other.graphs.size(); ++graph) {
        const Topology& candidate = other.graphs[graph].topology;
        std::vector<std::uint64_t> common;
        std::ranges::set_intersection(wanted, sortedSignatures(candidate), std::back_inserter(common));
        const double share = static_cast<double>(common.size()) / std::max({topology.size(), candidate.size(), 1U});
        const std::tuple fit(traced[graph] > 0, share, candidate.graph().name == topology.graph().name, traced[graph]);
        if (!best || fit > bestFit) {
            best = {graph};
            bestFit = fit;
        }
    }
    return best;
}

} // namespace heddle
