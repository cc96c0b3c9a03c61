#pragma once

#include "engine/base/IdTable.h"
#include "engine/model/Graph.h"

#include <map>
#include <mutex>
#include <span>
#include <unordered_map>

namespace heddle {

/// A position in Graph::nodes.
using NodeIndex = std::uint32_t;

/// An index over a copy of a graph, which it keeps. Built in O((nodes + edges) log nodes); queries are O(1).
class Topology {
public:
    struct Neighbour {
        NodeIndex node = 0;
        EdgeType type = EdgeType::Default;

        bool operator==(const Neighbour&) const = default;
    };

    /// Each node's neighbours on one side, in one list.
    struct Adjacency {
        std::vector<std::uint32_t> starts;
        std::vector<Neighbour> neighbours;

        std::span<const Neighbour> operator[](NodeIndex index) const {
            return std::span(neighbours).subspan(starts[index], starts[index + 1] - starts[index]);
        }
    };

    explicit Topology(Graph graph = {});

    const Graph& graph() const { return m_graph; }
    NodeIndex size() const { return m_graph.nodes.size(); }
    const Node& node(NodeIndex index) const { return *m_graph.nodes[index]; }
    std::optional<NodeIndex> indexOf(NodeId id) const { return m_byId.find(id); }
    /// The first call takes a pass over the nodes.
    std::optional<NodeIndex> indexOf(const NodeName& name) const;
    const Node* find(NodeId id) const;
    /// The child or conditional node whose body holds this one.
    std::optional<NodeIndex> parentOf(NodeIndex index) const { return indexOf(node(index).scope.parent); }
    /// At any depth. O(depth).
    bool isInside(NodeIndex index, NodeIndex container) const;

    /// In the order of Graph::edges.
    std::span<const Neighbour> predecessors(NodeIndex index) const { return m_predecessors[index]; }
    std::span<const Neighbour> successors(NodeIndex index) const { return m_successors[index]; }
    const Adjacency& predecessors() const { return m_predecessors; }
    const Adjacency& successors() const { return m_successors; }

    /// The scope's own nodes in the order that the driver gets them: of those whose dependencies are met, always the
    /// earliest in the list. Nodes on or behind a cycle come last.
    std::span<const NodeIndex> members(Scope scope) const;
    /// All nodes: each scope in that order, with a node's bodies straight after it.
    std::span<const NodeIndex> order() const { return m_order; }
    bool hasCycle() const { return m_hasCycle; }
    bool contains(Kind kind) const;

private:
    /// The keys view names in shared, immutable nodes, so copies of a Topology can share it.
    struct Names {
        std::once_flag indexed;
        std::unordered_map<std::string_view, NodeIndex> indexes;
    };

    Adjacency adjacencyOf(NodeId Edge::* own, NodeId Edge::* other) const;
    std::vector<NodeIndex> dependencyOrder();
    void flattenScopes();

    Graph m_graph;
    IdTable<NodeId> m_byId;
    std::shared_ptr<Names> m_names = std::make_shared<Names>();
    Adjacency m_predecessors;
    Adjacency m_successors;
    std::map<Scope, std::vector<NodeIndex>> m_members;
    std::vector<NodeIndex> m_order;
    std::array<bool, std::variant_size_v<Operation>> m_kinds{};
    bool m_hasCycle = false;
};

} // namespace heddle
