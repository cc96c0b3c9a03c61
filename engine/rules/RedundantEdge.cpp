#include "engine/rules/Fixes.h"
#include "engine/rules/Rules.h"

#include <fmt/format.h>

#include <algorithm>

namespace heddle {
namespace {

/// The last few nodes that must end before this one starts. Trying all would be quadratic in a wide join. A
/// programmatic edge does not qualify, since its target starts early.
std::vector<NodeIndex> latestBlockers(const Subject& subject, NodeIndex index) {
    constexpr std::size_t maxBlockers = 32;
    std::vector<NodeIndex> blockers;
    for (const auto& edge : subject.topology().predecessors(index)) {
        if (edge.type == EdgeType::Default && !subject.isUnknown(edge.node)) {
            blockers.push_back(edge.node);
        }
    }
    std::ranges::sort(blockers, std::greater<>(), [&](NodeIndex node) { return subject.provenOrder().rank(node); });
    blockers.resize(std::min(blockers.size(), maxBlockers));
    return blockers;
}

} // namespace

void checkRedundantEdges(const Subject& subject, FindingSink& report) {
    if (!subject.mayAdviseFewerEdges()) {
        return;
    }
    const Topology& topology = subject.topology();
    for (const NodeIndex to : topology.order()) {
        if (topology.predecessors(to).size() < 2 || subject.isUnknown(to) || subject.isRepeated(to) ||
            report.isFull(Rule::RedundantEdge, Severity::Note)) {
            continue;
        }
        const std::vector<NodeIndex> blockers = latestBlockers(subject, to);
        for (const auto& edge : topology.predecessors(to)) {
            const auto via = std::ranges::find_if(
                blockers, [&](NodeIndex blocker) { return subject.provenOrder().precedes(edge.node, blocker); });
            if (via == blockers.end() || subject.isUnknown(edge.node) || subject.isRepeated(edge.node)) {
                continue;
            }
            report.add(removableEdge(
                subject, Rule::RedundantEdge, edge.node, to,
                fmt::format("The edge from {} to {} is redundant.", subject.name(edge.node), subject.name(to)),
                fmt::format("{} already starts after {} has ended, by way of {}.", subject.name(to),
                            subject.name(edge.node), subject.name(*via))));
        }
    }
}

} // namespace heddle
