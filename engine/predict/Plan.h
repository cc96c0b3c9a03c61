#pragma once

#include "engine/model/Document.h"
#include "engine/predict/NodePairs.h"

namespace heddle {

/// How a change reaches an executable graph, cheapest first: not at all, by cuGraphExec*NodeSetParams, by
/// cuGraphExecUpdate, or by cuGraphInstantiate.
enum class UpdateMethod : std::uint8_t { None, Node, Graph, Instantiate };
constexpr auto spellings(UpdateMethod /*tag*/) {
    return std::to_array<std::string_view>({"none", "node", "whole", "instantiate"});
}

/// The name that the window and messages use.
constexpr std::string_view methodName(UpdateMethod method) {
    return std::to_array<std::string_view>({"none", "node update", "graph update", "instantiation"})
        .at(static_cast<std::size_t>(method));
}

struct Reason {
    /// The cheapest update method that this one change allows.
    UpdateMethod method = UpdateMethod::None;
    std::vector<NodeName> nodes;
    std::string message;

    bool operator==(const Reason&) const = default;
};

/// One graph, with the document that holds its buffers and source.
struct GraphView {
    const Document& document;
    const Topology& topology;
};

struct Plan {
    UpdateMethod method = UpdateMethod::None;
    /// The costliest update method comes first.
    std::vector<Reason> reasons;
    /// For each node of the new graph, the old node that it continues.
    std::vector<std::optional<NodeIndex>> previous;
    /// The nodes of the new graph that continue an old one, but with other parameters.
    std::vector<NodeIndex> changed;
};

/// The cheapest update method that the driver accepts and applies correctly. O(nodes + edges).
Plan planUpdate(const GraphView& before, const GraphView& after, const NodePairs& pairs);
/// For graphs whose nodes users named.
Plan planUpdate(const GraphView& before, const GraphView& after);

} // namespace heddle
