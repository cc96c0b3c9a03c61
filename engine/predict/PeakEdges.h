#pragma once

#include "engine/model/BufferIndex.h"
#include "engine/predict/MemoryPlan.h"

namespace heddle {

/// A greedy search: each edge is the one that then lowers the peak most. The work is bounded, so in a large graph it
/// tries only the largest allocations of the peak, and stops early.
std::vector<PeakEdge> edgesThatLowerPeak(const BufferIndex& buffers, const Topology& topology, const MemoryPlan& plan);

} // namespace heddle
