#include "engine/cuda/BareExecutable.h"

#include "engine/cuda/Dependencies.h"

namespace heddle::cuda {

bool BareExecutable::suits(const Topology& topology) {
    constexpr std::size_t mostNodes = 256;
    return topology.size() <= mostNodes && !topology.graph().flags.deviceLaunch &&
           std::ranges::none_of(std::array{Kind::Alloc, Kind::Free, Kind::Child, Kind::Conditional},
                                [&](Kind kind) { return topology.contains(kind); });
}

BareExecutable::BareExecutable(Resources& resources, const Snapshot& snapshot, const std::set<NodeName>& disabled)
    : m_stream(resources.gpu().stream()) {
    const Topology& topology = snapshot.topology;
    const Owned<CUgraph> graph = makeGraph();
    const Bindings none;
    Lookups lookups(resources, snapshot.document);
    std::vector<CUgraphNode> handles(topology.size());
    for (const NodeIndex index : topology.order()) {
        std::vector<Dependency> dependencies;
        for (const auto& from : topology.predecessors(index)) {
            dependencies.push_back({handles[from.node], from.type});
        }
        NodeParams params(lookups, none, topology.node(index));
        m_attachments.push_back(params.takeAttachment());
        handles[index] = addDriverNode(graph.get(), dependencies, params.raw());
        if (const auto* kernel = topology.node(index).as<Kernel>()) {
            setLaunchAttributes(handles[index], *kernel);
        }
    }
    CUgraphExec executable = nullptr;
    CU(cuGraphInstantiate, &executable, graph.get(),
       topology.graph().flags.nodePriority ? CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY : 0);
    m_executable.reset(executable);
    for (NodeIndex index = 0; index < topology.size(); ++index) {
        if (disabled.contains(topology.node(index).name)) {
            CU(cuGraphNodeSetEnabled, executable, handles[index], 0);
        }
    }
    CU(cuGraphUpload, executable, m_stream);
}

void BareExecutable::launch() const {
    CU(cuGraphLaunch, m_executable.get(), m_stream);
}

} // namespace heddle::cuda
