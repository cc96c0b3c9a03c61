#include "engine/rules/Fixes.h"
#include "engine/rules/Rules.h"

#include <fmt/format.h>

#include <algorithm>

namespace heddle {
namespace {

struct WalkStep {
    NodeIndex node = 0;
    std::size_t nextEdge = 0;
};

void reportCycle(const Subject& subject, std::span<const WalkStep> cycle, FindingSink& report) {
    constexpr std::size_t maxNames = 6;
    const NodeIndex first = cycle.front().node;
    const NodeIndex last = cycle.back().node;
    Finding finding{.rule = Rule::Cycle,
                    .reason = "Each of these nodes waits for itself, so none can start. The driver accepts the edges "
                              "and then refuses to instantiate, saying only \"invalid value\". To repeat work, use a "
                              "while node.",
                    .fix = removeEdgeFix(subject, last, first),
                    .edge = subject.endsOf(last, first)};
    std::string path;
    for (const WalkStep& step : cycle) {
        finding.nodes.push_back(subject.node(step.node).id);
        if (finding.nodes.size() <= maxNames) {
            path += subject.name(step.node) + " → ";
        }
    }
    finding.message = fmt::format("The edges form a cycle: {}{}{}.", path, cycle.size() > maxNames ? "… → " : "",
                                  subject.name(first));
    report.add(std::move(finding));
}

} // namespace

void checkCycles(const Subject& subject, FindingSink& report) {
    const Topology& topology = subject.topology();
    std::vector<bool> seen(topology.size());
    std::vector<std::optional<std::size_t>> depth(topology.size());
    std::vector<WalkStep> walk;
    const auto enter = [&](NodeIndex index) {
        if (!seen[index]) {
            seen[index] = true;
            depth[index] = walk.size();
            walk.push_back({index});
        }
    };
    for (NodeIndex root = 0; topology.hasCycle() && root < topology.size(); ++root) {
        for (enter(root); !walk.empty() && !report.isFull(Rule::Cycle, Severity::Error);) {
            const auto edges = topology.successors(walk.back().node);
            if (walk.back().nextEdge == edges.size()) {
                depth[walk.back().node].reset();
                walk.pop_back();
            } else if (const NodeIndex next = edges[walk.back().nextEdge++].node; depth[next]) {
                reportCycle(subject, std::span(walk).subspan(*depth[next]), report);
            } else {
                enter(next);
            }
        }
    }
}

} // namespace heddle
