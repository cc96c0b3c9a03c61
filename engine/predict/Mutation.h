#pragma once

#include "engine/predict/Plan.h"

namespace heddle {

/// For each node of the old graph, whether the plan's new graph continues it.
std::vector<bool> keptNodes(const Topology& before, const Plan& plan);

/// Whether every old node is still there with the dependencies that it had. cuGraphExecUpdate pairs leaf nodes by the
/// order in which they became leaves, so after any other edit a rebuilt graph cannot update this one's executable
/// graph.
bool onlyAppends(const Topology& before, const Topology& after, const Plan& plan);

/// Why the driver cannot edit a graph of one graph into the other, so that it must be built again.
std::optional<std::string> whyNotMutate(const Topology& before, const Topology& after, const Plan& plan);

} // namespace heddle
