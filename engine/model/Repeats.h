#pragma once

#include "engine/model/Formulas.h"

#include <span>

namespace heddle {

/// A group with a Repeat stands for that many copies of its nodes. The first repeat is the nodes themselves, and
/// `resolve` derives the others, as it does a formula's result. So rules, plans, runs and exports see a plain graph.
/// An edge is derived if either end is a copy. Files hold neither the copies nor those edges.

/// The node that the user drew: the original of a copy, or else the node itself.
inline NodeId originalOf(const Node& node) {
    return node.copyOf ? node.copyOf->original : node.id;
}
/// Null if it is in none. A copy is in the group of its original.
const Group* groupOf(const Graph& graph, NodeId id);

/// What the user drew.
Graph withoutCopies(Graph graph);

/// Makes every repeat afresh. Returns the originals, with the nodes nested in them. Throws Error.
std::set<NodeId> expandRepeats(Graph& graph, const ConstantValues& constants, std::span<const Buffer> buffers);

/// Adds a frame, and takes the nodes out of any other frame. Returns its position in Graph::groups. Throws Error unless
/// they are of one scope and in no repeated group.
std::size_t addGroup(Graph& graph, std::string title, const std::set<NodeId>& nodes);
/// Sets how the group repeats. Its nodes' formulas follow a renamed index. With nothing, only the first repeat stays.
void setRepeat(Graph& graph, std::size_t group, std::optional<Repeat> repeat);
/// Makes the copies ordinary nodes, and the group an ordinary frame. The graph must be resolved.
void unroll(Graph& graph, std::size_t group);
/// With every group unrolled.
Graph unrolled(Graph graph);

/// For an edge that has a copy at either end: makes or removes the edge that it is derived from. False for another
/// edge.
bool addDerivedEdge(Graph& graph, const Edge& edge);
bool removeDerivedEdge(Graph& graph, EdgeEnds ends);

} // namespace heddle
