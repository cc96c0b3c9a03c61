#pragma once

#include "engine/gpu/replay/Replay.h"
#include "engine/model/BufferIndex.h"

namespace heddle::cuda {

/// A graph of a snapshot, with what is needed to launch it between probes.
struct DebuggedGraph {
    Resources& resources;
    Replay& replay;
    const Revision& revision;
    std::set<NodeName> disabled;
};

/// A tensor of a node, and where the launch will have it.
struct ProbedTensor {
    NodeIndex node = 0;
    NodeTensor use;
    const Buffer* buffer = nullptr;
    CUdeviceptr address = 0;
};

std::vector<ProbedTensor> probedTensorsOf(const DebuggedGraph& graph, const BufferIndex& buffers, NodeIndex node,
                                          const NodeChain& chain);

/// Launches a graph, and digests each node's tensors before and after it.
class ProbedLaunch {
public:
    enum class Manner : std::uint8_t {
        /// With the graph's own edges. Only temporaries are digested, and only afterwards.
        AsGraph,
        Serial,
        /// Each tensor that the capture made also starts as zeros, so that no leftovers lie in it.
        SerialAndCleared
    };
    struct Seen {
        ProbedTensor tensor;
        Digest before;
        Digest after;
    };

    ProbedLaunch(const DebuggedGraph& graph, Manner manner);

    /// From the memory as it is. In the order of the nodes.
    std::vector<Seen> run();

private:
    struct Slots {
        ProbedTensor tensor;
        std::optional<std::size_t> before;
        std::size_t after = 0;
    };

    DigestTable m_table;
    std::vector<Slots> m_slots;
    std::optional<BareExecutable> m_executable;
};

} // namespace heddle::cuda
