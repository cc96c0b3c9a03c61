#include "engine/analysis/CompareRuns.h"

#include "engine/analysis/Align.h"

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

RunComparison compareRuns(const Run& before, const RunAnalysis& beforeAnalysis, const Run& after,
                          const RunAnalysis& afterAnalysis) {
    RunComparison comparison{differenceOf(beforeAnalysis.tracedTotal, afterAnalysis.tracedTotal), {}};
    for (const AlignedNodes& pair : alignNodes(before.topology, after.topology)) {
        NodeComparison node{sideOf(beforeAnalysis, pair.before), sideOf(afterAnalysis, pair.after)};
        if (node.before && node.after) {
            node.withinSpread = differenceOf(beforeAnalysis.timesOf(node.before->node)->duration,
                                             afterAnalysis.timesOf(node.after->node)->duration)
                                    ->withinSpread;
        }
        if (node.before || node.after) {
            comparison.nodes.push_back(node);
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
    std::tuple<double, bool, std::size_t> bestFit;
    for (std::uint32_t graph = 0; graph < other.graphs.size(); ++graph) {
        if (traced[graph] == 0) {
            continue;
        }
        const Topology& candidate = other.graphs[graph].topology;
        std::vector<std::uint64_t> common;
        std::ranges::set_intersection(wanted, sortedSignatures(candidate), std::back_inserter(common));
        const double share = static_cast<double>(common.size()) / std::max({topology.size(), candidate.size(), 1U});
        const std::tuple fit(share, candidate.graph().name == topology.graph().name, traced[graph]);
        if (!best || fit > bestFit) {
            best = {graph};
            bestFit = fit;
        }
    }
    return best;
}

} // namespace heddle
