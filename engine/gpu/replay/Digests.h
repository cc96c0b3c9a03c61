#pragma once

#include "engine/gpu/execute/Module.h"
#include "engine/gpu/execute/Storage.h"
#include "engine/gpu/measure/BareExecutable.h"

namespace heddle::cuda {

struct DigestedRange {
    CUdeviceptr address = 0;
    std::uint64_t size = 0;
    /// The bits of an element that are all set in a NaN or an infinity. Zero if it is no floating type.
    std::uint64_t exponent = 0;
    std::uint64_t elementBits = 64;

    static DigestedRange of(const Buffer& buffer, CUdeviceptr address);
};

/// What the GPU has seen in a range, summed over the times that it looked.
struct Digest {
    std::uint64_t hash = 0;
    /// In the elements at even and at odd positions.
    std::array<std::uint64_t, 2> nans{};
    std::uint64_t infinities = 0;
    /// These are greater the earlier one was first seen, and zero if none was.
    std::uint64_t nanSeen = 0;
    std::uint64_t infinitySeen = 0;
};

/// The kernels that look at memory and mark a launch's progress.
std::unique_ptr<Module> makeProbeKernels(const Gpu& gpu);

/// Has the GPU hash ranges of memory, and count their NaNs and infinities.
class DigestTable {
public:
    DigestTable(const Gpu& gpu, Module& probeKernels, std::size_t capacity);

    /// Gives the position of the first.
    std::size_t add(std::span<const DigestedRange> ranges);
    /// Adds the ranges, and a node that digests them.
    std::size_t add(std::span<const DigestedRange> ranges, NodeChain& chain);
    /// Call it before each launch of a graph that has those nodes.
    void reset();
    std::vector<Digest> read() const;
    /// Digests all the ranges as they are now.
    std::vector<Digest> digestNow();

private:
    const Gpu& m_gpu;
    CUfunction m_kernel;
    std::vector<DigestedRange> m_ranges;
    std::size_t m_uploaded = 0;
    Storage m_deviceRanges;
    Storage m_digests;
};

} // namespace heddle::cuda
