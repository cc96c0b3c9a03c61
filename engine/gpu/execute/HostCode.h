#pragma once

#include "engine/gpu/driver/Gpu.h"
#include "engine/model/Document.h"
#include "engine/trace/Events.h"

namespace heddle::cuda {

struct CapturedCall {
    Owned<CUgraph> graph;
    /// In the order in which they were made. They do not name their call, and `after` holds positions in this list.
    std::vector<CapturedNode> nodes;
};

/// A document's host code, built and loaded. It is never unloaded, since it may have left threads, handles and kernels.
class HostCode {
public:
    /// Throws Error with what nvcc said.
    HostCode(const Gpu& gpu, const Document& document);

    /// Throws Error if the function fails or breaks the capture. If it crashes, this process says so and ends.
    CapturedCall capture(const KernelFacts& function, void** arguments) const;

private:
    Library m_library;
    Owned<CUstream> m_stream = makeStream();
};

} // namespace heddle::cuda
