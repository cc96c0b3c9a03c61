#pragma once

#include "engine/model/BufferIndex.h"
#include "engine/model/Topology.h"

namespace heddle {

/// An alloc node, and the free node that ends its allocation.
struct NodeAllocation {
    BufferName buffer;
    NodeIndex alloc = 0;
    /// Nothing if it escapes the graph.
    std::optional<NodeIndex> free;
};
/// In the order of Topology::order.
std::vector<NodeAllocation> allocationsIn(const Topology& topology);

/// The largest sum of the graph's allocations that can be live at once, in any order that its edges allow: the
/// heaviest set of which none is freed before another is made. The driver rounds this up when it maps memory.
Bytes graphMemoryPeak(const BufferIndex& buffers, const Topology& topology);

struct MemoryPeak {
    Bytes size;
    /// The alloc nodes of one such set, in the order of Topology::order.
    std::vector<NodeIndex> allocs;
};
MemoryPeak findMemoryPeak(const BufferIndex& buffers, const Topology& topology);

} // namespace heddle
