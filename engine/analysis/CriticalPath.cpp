#include "engine/analysis/CriticalPath.h"

#include <algorithm>

namespace heddle {
namespace {

class PathFinder {
public:
    PathFinder(const Topology& topology, const std::vector<NodeActivity>& activities)
        : m_topology(topology), m_activities(activities), m_finish(topology.size()), m_gate(topology.size()) {
        for (const NodeIndex node : topology.order()) {
            settle(node);
        }
    }

    std::vector<CriticalStep> path() const {
        std::vector<CriticalStep> steps;
        std::vector<NodeIndex> pending;
        pushChain(NodeId{}, 1, pending);
        while (!pending.empty()) {
            const NodeIndex node = pending.back();
            pending.pop_back();
            steps.push_back({node, m_gate[node]});
            pushChain(m_topology.node(node).id, bodyCount(m_topology.node(node).operation), pending);
        }
        return steps;
    }

private:
    bool ran(NodeIndex node) const { return m_activities[node].executions != 0; }

    /// Nothing for a predecessor that is not settled yet, so a cycle in a damaged file cannot enter the path.
    std::optional<Nanoseconds> releaseTime(const Topology::Neighbour& from, NodeIndex to) const {
        if (!m_finish[from.node] || !ran(from.node)) {
            return m_finish[from.node];
        }
        const bool outlasted = ran(to) && m_activities[to].end < m_activities[from.node].end;
        const bool onlyStarts = from.type == EdgeType::LaunchOrder || (isProgrammatic(from.type) && outlasted);
        return onlyStarts ? m_activities[from.node].start : m_finish[from.node];
    }

    void settle(NodeIndex node) {
        std::optional<Nanoseconds> latest;
        for (const auto& from : m_topology.predecessors(node)) {
            if (const auto time = releaseTime(from, node); time > latest) {
                latest = time;
                m_gate[node] = from.node;
            }
        }
        m_finish[node] = ran(node) ? std::max(latest, std::optional(m_activities[node].end)) : latest;
    }

    /// Pushes the chain that ended last in the node's bodies, from its end to its start.
    void pushChain(NodeId parent, std::uint32_t bodies, std::vector<NodeIndex>& pending) const {
        std::optional<NodeIndex> last;
        for (std::uint32_t body = 0; body < bodies; ++body) {
            for (const NodeIndex node : m_topology.members({parent, body})) {
                if (ran(node) && (!last || m_activities[node].end >= m_activities[*last].end)) {
                    last = node;
                }
            }
        }
        for (; last; last = m_gate[*last]) {
            pending.push_back(*last);
        }
    }

    const Topology& m_topology;
    const std::vector<NodeActivity>& m_activities;
    std::vector<std::optional<Nanoseconds>> m_finish;
    std::vector<std::optional<NodeIndex>> m_gate;
};

} // namespace

std::vector<CriticalStep> criticalPathOf(const Topology& topology, const std::vector<NodeActivity>& activities) {
    return PathFinder(topology, activities).path();
}

} // namespace heddle
