#pragma once

#include "engine/update/Plan.h"

namespace heddle {

/// For each node of the old graph, whether the plan's new graph continues it.
std::vector<bool> keptNodes(const Topology& before, const Plan& plan);

/// Why the driver cannot edit a definition of one graph into the other, so that it must be built again.
std::optional<std::string> whyNotMutate(const Topology& before, const Topology& after, const Plan& plan);

} // namespace heddle
