#include "engine/gpu/measure/BareExecutable.h"

#include "engine/gpu/execute/Dependencies.h"
#include "engine/predict/Disabling.h"
#include "engine/predict/TimedCopies.h"

#include <cstring>

namespace heddle::cuda {

namespace {

/// The driver refuses a struct in which any unused byte is not zero.
CUgraphNodeParams blankParams(CUgraphNodeType type) {
    CUgraphNodeParams params;
    std::memset(&params, 0, sizeof params);
    params.type = type;
    return params;
}

} // namespace

CUgraphNode NodeChain::add(CUgraphNodeParams& params) {
    dependencies = {{addDriverNode(graph, dependencies, params)}};
    return dependencies.front().from;
}

void NodeChain::launch(CUfunction kernel, Dim3 grid, unsigned threads, std::vector<void*> arguments) {
    CUgraphNodeParams params = blankParams(CU_GRAPH_NODE_TYPE_KERNEL);
    params.kernel.func = kernel;
    params.kernel.gridDimX = grid.x;
    params.kernel.gridDimY = grid.y;
    params.kernel.blockDimX = threads;
    params.kernel.gridDimZ = params.kernel.blockDimY = params.kernel.blockDimZ = 1;
    params.kernel.kernelParams = arguments.data();
    add(params);
}

void NodeChain::fill(CUdeviceptr address, Bytes size, std::uint8_t value) {
    CUgraphNodeParams params = blankParams(CU_GRAPH_NODE_TYPE_MEMSET);
    params.memset.dst = address;
    params.memset.value = value;
    params.memset.width = size.value;
    params.memset.height = params.memset.elementSize = 1;
    params.memset.ctx = gpu.context();
    add(params);
}

void NodeChain::copy(CUdeviceptr to, CUdeviceptr from, Bytes size) {
    CUgraphNodeParams params = blankParams(CU_GRAPH_NODE_TYPE_MEMCPY);
    params.memcpy.copyCtx = gpu.context();
    CUDA_MEMCPY3D& rows = params.memcpy.copyParams;
    rows.srcMemoryType = rows.dstMemoryType = CU_MEMORYTYPE_UNIFIED;
    rows.srcDevice = from;
    rows.dstDevice = to;
    rows.WidthInBytes = size.value;
    rows.Height = rows.Depth = 1;
    add(params);
}

BareExecutable::BareExecutable(Resources& resources, const Revision& revision, const std::set<NodeName>& disabled,
                               const Probing& probing)
    : m_stream(resources.gpu().stream()), m_escaping(escapingBuffers(revision.topology)) {
    const Topology& topology = revision.topology;
    m_bindings.emptied = disabledMemsets(topology, disabled);
    const std::vector<CUgraphNode> handles = addNodes(resources, revision, probing);
    CUDA_GRAPH_INSTANTIATE_PARAMS params = instantiateParams(topology.graph().flags, m_stream);
    CUgraphExec executable = nullptr;
    CU(cuGraphInstantiateWithParams, &executable, m_graph.get(), &params);
    m_executable.reset(executable);
    for (NodeIndex index = 0; index < topology.size(); ++index) {
        if (const NodeName& name = topology.node(index).name;
            disabled.contains(name) && !m_bindings.emptied.contains(name)) {
            CU(cuGraphNodeSetEnabled, executable, handles[index], 0);
        }
    }
}

BareExecutable::~BareExecutable() {
    CU_RAW(cuCtxSynchronize)();
}

std::vector<CUgraphNode> BareExecutable::addNodes(Resources& resources, const Revision& revision,
                                                  const Probing& probing) {
    const Topology& topology = revision.topology;
    for (const auto& node : topology.graph().nodes) {
        if (const auto* conditional = node->as<Conditional>()) {
            m_bindings.conditions[node->name] = makeCondition(resources.gpu(), m_graph.get(), *conditional);
        }
    }
    Lookups lookups(resources, revision.document, Stamping::Off);
    std::vector<CUgraphNode> handles(topology.size());
    std::vector<std::vector<CUgraph>> bodies(topology.size());
    // The last of the driver's nodes for each node, and so far for each scope.
    std::vector<CUgraphNode> ends(topology.size());
    std::map<Scope, std::vector<Dependency>> tails;
    const auto canProbe = [&](std::span<const Topology::Neighbour> edges) {
        return probing.isSerial ||
               std::ranges::all_of(edges, [](const auto& edge) { return edge.type == EdgeType::Default; });
    };
    for (const NodeIndex index : topology.order()) {
        const Node& node = topology.node(index);
        const auto parent = topology.parentOf(index);
        NodeChain chain{resources.gpu(), parent ? bodies[*parent].at(node.scope.body) : m_graph.get(), {}, m_bindings};
        for (const auto& from : topology.predecessors(index)) {
            chain.dependencies.push_back({ends[from.node], from.type});
        }
        chain.dependencies = probing.isSerial ? tails[node.scope] : chain.dependencies;
        if (probing.before && canProbe(topology.predecessors(index))) {
            probing.before(index, chain);
        }
        onBehalfOf(node.name, [&] {
            NodeParams params(lookups, m_bindings, node);
            m_attachments.push_back(params.takeAttachment());
            handles[index] = chain.add(params.raw());
            bodies[index] = params.bodiesOf(handles[index]);
            params.complete(handles[index], m_bindings);
        });
        if (probing.after && canProbe(topology.successors(index))) {
            probing.after(index, chain);
        }
        ends[index] = chain.dependencies.front().from;
        tails[node.scope] = chain.dependencies;
    }
    return handles;
}

void BareExecutable::launch() const {
    CU(cuGraphLaunch, m_executable.get(), m_stream);
}

void BareExecutable::run() const {
    launch();
    for (const BufferName& name : m_escaping) {
        CU(cuMemFreeAsync, m_bindings.allocations.at(name), m_stream);
    }
    CU(cuCtxSynchronize);
}

} // namespace heddle::cuda
