#include "engine/analysis/CompareRuns.h"

#include "engine/base/Hash.h"
#include "engine/predict/NodePairs.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

namespace heddle {
namespace {

std::optional<NodeComparison::Side> sideOf(const RunAnalysis& analysis, std::optional<NodeIndex> node) {
    const NodeTimes* times = node ? analysis.timesOf(*node) : nullptr;
    return times ? std::optional(NodeComparison::Side{*node, times->duration.median, times->added}) : std::nullopt;
}

Counterparts::Content contentOf(const Topology& topology) {
    Counterparts::Content content;
    for (NodeIndex node = 0; node < topology.size(); ++node) {
        const std::uint64_t work = signatureOf(topology.node(node));
        const auto* kernel = topology.node(node).as<Kernel>();
        content.work.push_back(work);
        content.sized.push_back(
            kernel != nullptr ? stableHash(fmt::format("{} {}", kernel->grid.volume(), kernel->block.volume()), work)
                              : work);
    }
    std::ranges::sort(content.work);
    std::ranges::sort(content.sized);
    return content;
}

double commonShare(const std::vector<std::uint64_t>& first, const std::vector<std::uint64_t>& second) {
    std::vector<std::uint64_t> common;
    std::ranges::set_intersection(first, second, std::back_inserter(common));
    return static_cast<double>(common.size()) /
           static_cast<double>(std::max({first.size(), second.size(), std::size_t{1}}));
}

bool haveMuchInCommon(std::vector<std::uint64_t> first, std::vector<std::uint64_t> second) {
    std::ranges::sort(first);
    std::ranges::sort(second);
    return commonShare(first, second) >= 0.25;
}

/// Of the function, the text of the line and the operator. A line's number changes with any edit above it.
std::vector<std::uint64_t> sourceHashesOf(const Trace& trace, const ObservedGraph& graph) {
    std::vector<std::uint64_t> hashes;
    hashes.reserve(graph.nodes.size());
    for (NodeIndex node = 0; node < graph.nodes.size(); ++node) {
        const NodeDetails& details = graph.nodes[node];
        const Node& made = graph.topology.node(node);
        const std::uint64_t work = details.frameworkOperator
                                       ? stableHash(trace[details.frameworkOperator], made.operation.index())
                                       : signatureOf(made);
        hashes.push_back(
            details.line ? stableHash(trace[details.line].text, stableHash(trace[details.line].function, work)) : work);
    }
    return hashes;
}

} // namespace

std::optional<BaselineDifference> differenceOf(std::optional<Spread> before, std::optional<Spread> after) {
    return compareWithBaseline(RunAnalysis{.total = after}, RunAnalysis{.total = before});
}

bool areWithinSpread(const Spread& before, const Spread& after) {
    return differenceOf(before, after)->withinSpread;
}

RunComparison compareRuns(const Run& before, const RunAnalysis& beforeAnalysis, const Run& after,
                          const RunAnalysis& afterAnalysis) {
    const bool areNamed = before.trace->hasCode() && after.trace->hasCode();
    const PairingRules rules = areNamed ? PairingRules{.areNamed = true}
                                        : rulesForPairing(*before.trace, before.graph, *after.trace, after.graph);
    RunComparison comparison{.isRelated = areNamed || areRelated(before.topology, after.topology) ||
                                          haveMuchInCommon(rules.oldSources, rules.newSources)};
    if (comparison.isRelated) {
        comparison.launch = differenceOf(beforeAnalysis.tracedTotal, afterAnalysis.tracedTotal);
    }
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
    const NodePairs pairs = pairNodes(before.topology, after.topology, rules);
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

bool areRelated(const Topology& before, const Topology& after) {
    return haveMuchInCommon(contentOf(before).work, contentOf(after).work);
}

PairingRules rulesForPairing(const Trace& before, Ref<ObservedGraph> old, const Trace& after, Ref<ObservedGraph> now) {
    if (!old || !now || !before[old].isNamedByCode || !after[now].isNamedByCode) {
        return {};
    }
    return {.oldSources = sourceHashesOf(before, before[old]), .newSources = sourceHashesOf(after, after[now])};
}

Counterparts::Counterparts(const Trace& trace) : m_trace(trace), m_traced(trace.graphs.size()) {
    for (const ObservedLaunch& launch : trace.launches) {
        if (launch.graph && !launch.spans.empty()) {
            ++m_traced[launch.graph.index];
        }
    }
    for (std::uint32_t graph = 0; graph < trace.graphs.size(); ++graph) {
        m_graphs[contentOf(trace.graphs[graph].topology)].push_back({graph});
    }
}

Ref<ObservedGraph> Counterparts::of(const Topology& topology) const {
    const Content wanted = contentOf(topology);
    Ref<ObservedGraph> best;
    std::tuple<bool, double, bool, std::size_t> bestFit;
    const auto consider = [&](const auto& entry) {
        const double share = commonShare(wanted.work, entry.first.work) + commonShare(wanted.sized, entry.first.sized);
        for (const Ref<ObservedGraph> graph : entry.second) {
            const std::size_t traced = m_traced[graph.index];
            const std::tuple fit(traced > 0, share, m_trace[graph].topology.graph().name == topology.graph().name,
                                 traced);
            if (!best || fit > bestFit) {
                best = graph;
                bestFit = fit;
            }
        }
    };
    if (const auto same = m_graphs.find(wanted); same != m_graphs.end()) {
        consider(*same);
    }
    if (!std::get<0>(bestFit)) {
        std::ranges::for_each(m_graphs, consider);
    }
    return best;
}

} // namespace heddle
