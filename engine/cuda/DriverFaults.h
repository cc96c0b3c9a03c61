#pragma once

#include "engine/graph/Topology.h"

#include <string>

namespace heddle::cuda {

/// Some shapes of graph end in a launch failure now and then, though their code is right. This gives a sentence for
/// each that the graph has, with a space after it. The graph has no cycle.
std::string otherCausesOfLaunchFailure(const Topology& topology, bool hasCupti);

} // namespace heddle::cuda
