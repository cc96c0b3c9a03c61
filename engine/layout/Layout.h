#pragma once

#include "engine/model/Topology.h"

#include <set>

namespace heddle {

using Positions = std::unordered_map<NodeId, Position>;

/// Lays out one scope afresh, left to right and with nothing overlapping. Graphviz does it unless the scope is too
/// large or dense for it to be quick. Any thread may call it, and cycles are allowed.
Positions tidy(const Topology& topology, Scope scope);

/// Positions for the nodes, in every scope but those skipped, that have none of their own and none in `known`. No other
/// node moves.
Positions placeMissing(const Topology& topology, const Positions& known = {}, const std::set<Scope>& skipped = {});

/// Leaves alone the nodes that are already there, so that they stay shared with older copys.
void applyPositions(Graph& graph, const Positions& positions);

} // namespace heddle
