#pragma once

#include "engine/base/Shared.h"
#include "engine/model/Operation.h"

#include <set>

namespace heddle {

/// Unique within a graph and stable across its edits, but not saved: between files, nodes are matched by name.
using NodeId = Id<struct NodeTag>;

/// The top level, or one body of a child or conditional node.
struct Scope {
    NodeId parent;
    std::uint32_t body = 0;

    bool isTop() const { return !parent; }
    auto operator<=>(const Scope&) const = default;
};

/// The top left corner of a card, within its scope.
struct Position {
    int x = 0;
    int y = 0;

    bool operator==(const Position&) const = default;
};

/// Where a node of a later repeat comes from.
struct CopyOf {
    NodeId original;
    /// From 1.
    std::uint32_t repeat = 1;

    auto operator<=>(const CopyOf&) const = default;
};

struct Node {
    NodeId id;
    NodeName name;
    Operation operation;
    Scope scope;
    std::optional<Position> position;
    /// It stays in the graph and does nothing, as after cudaGraphNodeSetEnabled.
    bool isDisabled = false;
    /// The node of the program that it is or replaces, as a position in Snapshot::nodes.
    std::optional<std::uint32_t> saved;
    /// It is derived, and not saved: see Repeats.h.
    std::optional<CopyOf> copyOf;

    Kind kind() const { return kindOf(operation); }
    template <class T>
    const T* as() const {
        return std::get_if<T>(&operation);
    }
    bool operator==(const Node&) const = default;
};

/// The four combinations of port and type that the driver accepts.
enum class EdgeType : std::uint8_t {
    /// The target starts when the source has ended.
    Default,
    /// The target may start at the source's trigger; its wait returns when the source has ended.
    Programmatic,
    /// The same, but the target may start once every block of the source has started.
    ProgrammaticAtLaunch,
    /// The target may start once every block of the source has started, and no wait orders their memory.
    LaunchOrder
};
constexpr auto spellings(EdgeType /*tag*/) {
    return std::to_array<std::string_view>({"full", "programmatic", "programmatic_at_launch", "launch_order"});
}

/// The name that messages use.
constexpr std::string_view edgeTypeName(EdgeType type) {
    return std::to_array<std::string_view>({"default", "programmatic", "programmatic from launch", "launch order"})
        .at(static_cast<std::size_t>(type));
}
constexpr bool isProgrammatic(EdgeType type) {
    return type == EdgeType::Programmatic || type == EdgeType::ProgrammaticAtLaunch;
}

/// Identifies an edge, since two nodes are joined at most once in each direction.
struct EdgeEnds {
    NodeId from;
    NodeId to;

    auto operator<=>(const EdgeEnds&) const = default;
};

struct Edge {
    NodeId from;
    NodeId to;
    EdgeType type = EdgeType::Default;

    EdgeEnds ends() const { return {from, to}; }
    bool operator==(const Edge&) const = default;
};

struct InstantiateFlags {
    bool autoFree = false;
    bool nodePriority = false;
    bool upload = false;
    bool deviceLaunch = false;

    bool operator==(const InstantiateFlags&) const = default;
};

/// An edge from a node of an earlier repeat.
struct RepeatEdge {
    Edge edge;
    /// How many repeats earlier: 1 or more.
    std::uint64_t back = 1;

    bool operator==(const RepeatEdge&) const = default;
};

struct Repeat {
    std::uint64_t count = 2;
    /// What the nodes' formulas call the repeat's number, which counts from 0.
    std::string index = "i";
    /// Each repeat starts when the one before has ended. Otherwise only `edges` order them.
    bool isChained = false;
    std::vector<RepeatEdge> edges;
    Formulas formulas;

    bool operator==(const Repeat&) const = default;
};

/// A frame around some nodes of one scope. A node is in one group at most.
struct Group {
    std::string title;
    /// Never empty.
    std::vector<NodeId> nodes;
    std::optional<Repeat> repeat;

    bool operator==(const Group&) const = default;
};

struct Comment {
    std::string text;
    Scope scope;
    Position position;

    bool operator==(const Comment&) const = default;
};

/// A finding that the user has judged harmless.
struct Dismissal {
    /// As `heddle check` spells it.
    std::string rule;
    std::set<NodeId> nodes;
    std::optional<BufferName> buffer;
    std::string reason;

    bool operator==(const Dismissal&) const = default;
};

using GraphName = Name<struct GraphTag>;

/// A graph with all its nesting levels in one list. Names and ids are unique across levels, and an edge joins two nodes
/// of one scope. It may hold cycles. The order of nodes and edges is data: never sort them.
struct Graph {
    GraphName name{"main"};
    std::vector<Shared<Node>> nodes;
    std::vector<Edge> edges;
    InstantiateFlags flags;
    std::vector<Group> groups;
    std::vector<Comment> comments;
    std::vector<Dismissal> dismissals;

    /// These search the lists. Use a Topology for many queries.
    const Node* find(NodeId id) const;
    const Node* find(const NodeName& nodeName) const;
    const Edge* find(EdgeEnds ends) const;

    bool operator==(const Graph&) const = default;
};

/// By the nodes of every level.
std::set<BufferName> buffersUsedIn(const Graph& graph);

/// Why the driver cannot disable it, if it cannot.
std::optional<std::string> whyNotDisable(const Node& node);
std::set<NodeName> disabledIn(const Graph& graph);

} // namespace heddle
