#pragma once

#include "engine/gpu/execute/Dependencies.h"
#include "engine/gpu/execute/NodeParams.h"

#include <set>

namespace heddle::cuda {

/// Adds nodes to a graph, each after the last.
struct NodeChain {
    const Gpu& gpu;
    CUgraph graph = nullptr;
    std::vector<Dependency> dependencies;
    const Bindings& bindings;

    CUgraphNode add(CUgraphNodeParams& params);
    void launch(CUfunction kernel, Dim3 grid, unsigned threads, std::vector<void*> arguments);
    void fill(CUdeviceptr address, Bytes size, std::uint8_t value);
    void copy(CUdeviceptr to, CUdeviceptr from, Bytes size);
};

/// How to add nodes that look at a graph's own.
struct Probing {
    /// Each node then runs alone. Otherwise nothing is put into an edge that is not a default one.
    bool isSerial = false;
    std::function<void(NodeIndex, NodeChain&)> before;
    std::function<void(NodeIndex, NodeChain&)> after;
};

/// A graph instantiated with no user objects, for timing and debugging. The driver marks the end of each launch of an
/// executable that has any, which takes over a microsecond that the user's own program need not spend.
class BareExecutable {
public:
    BareExecutable(Resources& resources, const Revision& revision, const std::set<NodeName>& disabled,
                   const Probing& probing = {});
    BareExecutable(const BareExecutable&) = delete;
    BareExecutable& operator=(const BareExecutable&) = delete;
    /// Waits for its launches, since nothing else keeps their attachments.
    ~BareExecutable();

    /// The graph must free all that it allocates.
    void launch() const;
    /// Also frees what it leaves allocated, and waits.
    void run() const;

private:
    std::vector<CUgraphNode> addNodes(Resources& resources, const Revision& revision, const Probing& probing);

    CUstream m_stream;
    Bindings m_bindings;
    std::set<BufferName> m_escaping;
    std::vector<Attachment> m_attachments;
    Owned<CUgraph> m_graph = makeGraph();
    Owned<CUgraphExec> m_executable;
};

} // namespace heddle::cuda
