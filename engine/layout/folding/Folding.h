#pragma once

#include "engine/model/Topology.h"

/// A graph as a tree of folds, each of which opens into few enough cards to lay out and read.
namespace heddle {

struct ObservedGraph;

/// No level has more cards.
inline constexpr std::size_t maxCardsInLevel = 60;

/// Consecutive places in Folding::order.
struct Stretch {
    std::uint32_t first = 0;
    std::uint32_t size = 0;

    std::uint32_t end() const { return first + size; }
    bool contains(std::uint32_t place) const { return place - first < size; }
    bool operator==(const Stretch&) const = default;
};

enum class PartKind : std::uint8_t {
    Node,
    /// Its children are unlike each other, and are shown together.
    Section,
    /// The children of these two are alike, and are shown one at a time. Repeats follow each other, and branches are
    /// side by side.
    Repeats,
    Branches
};

/// A node or a fold. The children share out its nodes, in order. The tree's depth is logarithmic.
struct Part {
    PartKind kind = PartKind::Node;
    Stretch nodes;
    std::vector<Part> children;

    bool hasCopies() const { return kind == PartKind::Repeats || kind == PartKind::Branches; }
};

/// Which of the parts holds the place. One of them must.
std::size_t partHolding(std::span<const Part> parts, std::uint32_t place);

/// The edges of one type from one card of a level to another.
struct Bundle {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    EdgeType type = EdgeType::Default;
    std::uint32_t edges = 0;
    /// The first of them.
    NodeIndex source = 0;
    NodeIndex target = 0;
};

/// Takes O((nodes + edges) log² nodes) at worst, whatever the shape, cycles included. It keeps no reference to the
/// graph.
struct Folding {
    /// Every node once. Each scope, and each fold, is one stretch of it.
    std::vector<NodeIndex> order;
    /// For each node, its place in `order`.
    std::vector<std::uint32_t> places;
    /// A section for each scope that has nodes.
    std::map<Scope, Part> scopes;
    Topology::Adjacency predecessors;
    Topology::Adjacency successors;

    std::span<const NodeIndex> nodesOf(Stretch stretch) const {
        return std::span(order).subspan(stretch.first, stretch.size);
    }
    /// The scope's cards with every fold closed.
    std::span<const Part> cardsOf(Scope scope = {}) const;
    /// The edges between these consecutive parts, sorted by `from` and `to`.
    std::vector<Bundle> bundlesBetween(std::span<const Part> parts) const;
};

Folding fold(const Topology& topology);
/// Also tells memcpys and memsets apart by their size. A graph whose edges are unknown is folded as a chain in running
/// order.
Folding fold(const ObservedGraph& graph);

} // namespace heddle
