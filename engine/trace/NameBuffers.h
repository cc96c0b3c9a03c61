#pragma once

#include "engine/trace/Trace.h"

namespace heddle {

/// What a launch does to graph memory that outlives it.
struct LastingMemory {
    struct Allocation {
        NodeIndex node = 0;
        std::uint64_t address = 0;
        Bytes size;
    };
    /// The alloc nodes that have no free node, in the graph's order.
    std::vector<Allocation> unfreed;
    /// What the graph frees of the allocations that other graphs made.
    std::vector<std::uint64_t> foreignFrees;
};

/// Where an address lies among the allocations that were made outside the graph. Nothing if it is in none.
using PlaceFinder = std::function<std::optional<BufferRef>(std::uint64_t address)>;

/// Appends a buffer of bytes, called "buffer1", "buffer2" and so on.
BufferName addObservedBuffer(std::vector<Buffer>& buffers, Bytes size, MemoryKind memory);

/// Adds a buffer for each alloc node, and makes each node name the buffers that its addresses lie in. A name stays
/// empty where no allocation is known. `outside` may be empty. O(pointers × log allocations).
LastingMemory nameBuffers(const Trace& trace, ObservedGraph& observed, std::vector<Buffer>& buffers,
                          const PlaceFinder& outside = {});

} // namespace heddle
