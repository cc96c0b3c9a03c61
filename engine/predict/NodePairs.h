#pragma once

#include "engine/model/Topology.h"

namespace heddle {

/// Which node of an old graph is which of a new one.
struct NodePairs {
    /// For each node of the new graph, and for each of the old.
    std::vector<std::optional<NodeIndex>> previous;
    std::vector<std::optional<NodeIndex>> next;

    void add(NodeIndex old, NodeIndex now) {
        previous[now] = old;
        next[old] = now;
    }
};

struct PairingRules {
    /// Users named the nodes of both graphs. The names in a program's graph are only positions.
    bool areNamed = false;
    /// The pairs must describe an update of the old graph to the new.
    bool isForUpdate = false;
    /// Where both graphs have them, for each node a hash of the code that made it. Nodes then pair by that.
    std::vector<std::uint64_t> oldSources;
    std::vector<std::uint64_t> newSources;
};

/// Equal for nodes of one kind that, if they are kernels, have one function.
std::uint64_t signatureOf(const Node& node);

/// Named nodes pair by name. For an update that is all, and unnamed graphs of one size pair by position, as the driver
/// ignores what a node does. The other nodes pair by content: those of equal signature, in order as far as that goes,
/// and then those of one kind that stand in each other's place.
/// O(nodes × differences); past 2,000 differences, equal nodes are only counted off.
NodePairs pairNodes(const Topology& before, const Topology& after, const PairingRules& rules);

} // namespace heddle
