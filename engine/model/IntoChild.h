#pragma once

#include "engine/model/Graph.h"

#include <set>

namespace heddle {

/// Moves nodes of one scope into the body of a new child node, and returns that. An edge that crossed the border of the
/// set becomes a default edge at the child node. Throws Error with the cause, and changes nothing.
NodeId moveIntoChild(Graph& graph, const std::set<NodeId>& ids);

} // namespace heddle
