#pragma once

#include "engine/trace/Trace.h"

namespace heddle {

/// Device memory, as far as the driver sees it: a caching allocator's blocks count whole.
struct GraphMemoryUse {
    Ref<ObservedGraph> graph;
    /// Allocated while it was captured, and still there when the capture ended.
    Bytes captured;
    /// The part of `captured` that other graphs also use, as in a shared pool.
    Bytes lent;
    /// Memory that this graph uses from other graphs' captures (a shared pool), and memory allocated outside capture.
    /// Not part of `own`.
    Bytes borrowed;
    Bytes outside;
    /// By how much the GPU's free memory fell in these calls. Nothing if that was not measured.
    std::optional<Bytes> instantiation;
    std::optional<Bytes> firstLaunch;
    /// The most that its alloc nodes can hold at once.
    Bytes allocNodePeak;

    Bytes own() const { return captured + instantiation.value_or(Bytes{}) + firstLaunch.value_or(Bytes{}); }
};

/// The allocations that exactly these graphs point into.
struct SharedMemoryUse {
    std::vector<Ref<ObservedGraph>> graphs;
    Bytes size;
    /// Made in a capture, as in a shared pool; or outside any, as weights are.
    bool fromCaptures = false;
};

struct ProcessMemoryUse {
    Ref<ObservedProcess> process;
    Bytes captured;
    /// Instantiations and first launches.
    std::optional<Bytes> executables;
    /// The most that the driver reserved for alloc nodes.
    Bytes graphMemory;
};

/// One GPU at the last reading when captures, and then all allocations, held the most of it. The parts sum to `used`.
struct DeviceMemoryUse {
    std::string name;
    Nanoseconds time{};
    Bytes used;
    Bytes captured;
    std::optional<Bytes> executables;
    Bytes graphMemory;
    Bytes otherAllocations;
    /// Contexts, code, the recorder's own buffers and other programs.
    Bytes unexplained;
};

struct MemoryUse {
    /// One for each of Trace::graphs.
    std::vector<GraphMemoryUse> graphs;
    /// Those from captures first, and then the largest.
    std::vector<SharedMemoryUse> shared;
    /// These two are empty unless the source is the recorder.
    std::vector<ProcessMemoryUse> processes;
    std::vector<DeviceMemoryUse> devices;
};

/// The sum stays unknown until a part is known.
void addKnown(std::optional<Bytes>& sum, std::optional<Bytes> part);

/// GraphMemoryUse::captured for each of Observations::captures.
std::vector<Bytes> memoryKeptByCaptures(const Observations& seen);

MemoryUse memoryUseOf(const Trace& trace);

} // namespace heddle
