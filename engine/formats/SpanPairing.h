#pragma once

#include "engine/formats/chrome/WorkOrder.h"
#include "engine/model/Topology.h"

namespace heddle::importing {

/// Equal for a span and a node that could be the same work.
using Likeness = std::uint32_t;

/// A dump's graph, prepared for pairing.
struct PairingGraph {
    /// One for each node. Nothing for those that leave no span.
    std::vector<std::optional<Likeness>> likeness;
    /// Between nodes that leave a span in every launch.
    std::vector<std::vector<NodeIndex>> before;
    std::vector<std::vector<NodeIndex>> after;
    /// In the graph's order: those that run once, and those in the bodies of conditionals.
    std::unordered_map<Likeness, std::vector<NodeIndex>> once;
    std::unordered_map<Likeness, std::vector<NodeIndex>> inBodies;
    std::size_t onceCount = 0;

    PairingGraph(const Topology& topology, std::vector<std::optional<Likeness>> likenesses, HostNodes hostNodes);
};

struct PairingSpan {
    Likeness likeness = 0;
    std::uint32_t stream = 0;
    bool isInBody = false;
};

struct Pairing {
    std::optional<NodeIndex> node;
    bool isAmbiguous = false;
};

/// One for each of a launch's spans, which come by start. A span goes to a like node whose predecessors have all
/// started. Among several, the driver's streams decide, since it keeps a chain on one. O(spans log nodes + edges).
std::vector<Pairing> pairSpans(const PairingGraph& graph, std::span<const PairingSpan> spans);

} // namespace heddle::importing
