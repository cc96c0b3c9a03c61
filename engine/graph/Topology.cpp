#include "engine/graph/Topology.h"

#include <queue>

namespace heddle {

Topology::Topology(Graph graph) : m_graph(std::move(graph)), m_predecessors(size()), m_successors(size()) {
    m_byId.reserve(size());
    m_byName.reserve(size());
    for (NodeIndex index = 0; index < size(); ++index) {
        m_byId.emplace(node(index).id, index);
        m_byName.emplace(node(index).name.text, index);
        m_kinds.at(node(index).operation.index()) = true;
    }
    for (const Edge& edge : m_graph.edges) {
        const NodeIndex from = m_byId.at(edge.from);
        const NodeIndex to = m_byId.at(edge.to);
        m_successors[from].push_back({to, edge.type});
        m_predecessors[to].push_back({from, edge.type});
    }
    orderScopes();
    flattenScopes();
}

void Topology::orderScopes() {
    std::vector<std::size_t> unmet(size());
    std::priority_queue<NodeIndex, std::vector<NodeIndex>, std::greater<>> ready;
    for (NodeIndex index = 0; index < size(); ++index) {
        unmet[index] = m_predecessors[index].size();
        if (unmet[index] == 0) {
            ready.push(index);
        }
    }
    while (!ready.empty()) {
        const NodeIndex index = ready.top();
        ready.pop();
        m_members[node(index).scope].push_back(index);
        for (const Neighbour& next : m_successors[index]) {
            if (--unmet[next.node] == 0) {
                ready.push(next.node);
            }
        }
    }
    for (NodeIndex index = 0; index < size(); ++index) {
        if (unmet[index] != 0) {
            m_hasCycle = true;
            m_members[node(index).scope].push_back(index);
        }
    }
}

void Topology::flattenScopes() {
    const auto top = members({});
    std::vector<NodeIndex> pending(top.rbegin(), top.rend());
    m_order.reserve(size());
    while (!pending.empty()) {
        const NodeIndex index = pending.back();
        pending.pop_back();
        m_order.push_back(index);
        for (std::uint32_t body = bodyCount(node(index).operation); body-- > 0;) {
            const auto inside = members({node(index).id, body});
            pending.insert(pending.end(), inside.rbegin(), inside.rend());
        }
    }
}

std::optional<NodeIndex> Topology::indexOf(NodeId id) const {
    const auto found = m_byId.find(id);
    return found == m_byId.end() ? std::nullopt : std::optional(found->second);
}

std::optional<NodeIndex> Topology::indexOf(const NodeName& name) const {
    const auto found = m_byName.find(name.text);
    return found == m_byName.end() ? std::nullopt : std::optional(found->second);
}

const Node* Topology::find(NodeId id) const {
    const auto index = indexOf(id);
    return index ? &node(*index) : nullptr;
}

std::span<const NodeIndex> Topology::members(Scope scope) const {
    const auto found = m_members.find(scope);
    return found == m_members.end() ? std::span<const NodeIndex>() : found->second;
}

bool Topology::contains(Kind kind) const {
    return m_kinds.at(static_cast<std::size_t>(kind));
}

} // namespace heddle
