#include "engine/gpu/execute/Dependencies.h"

#include "engine/gpu/toolkit/NodeTypes.h"

namespace heddle::cuda {
namespace {

CUgraphEdgeData edgeDataOf(EdgeType type) {
    CUgraphEdgeData data{};
    data.type = isProgrammatic(type) ? CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC : CU_GRAPH_DEPENDENCY_TYPE_DEFAULT;
    if (type != EdgeType::Default) {
        data.from_port = type == EdgeType::Programmatic ? CU_GRAPH_KERNEL_NODE_PORT_PROGRAMMATIC
                                                        : CU_GRAPH_KERNEL_NODE_PORT_LAUNCH_ORDER;
    }
    return data;
}

EdgeType edgeTypeOf(const CUgraphEdgeData& data) {
    const bool programmatic = data.type == CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC;
    if (data.from_port == CU_GRAPH_KERNEL_NODE_PORT_LAUNCH_ORDER) {
        return programmatic ? EdgeType::ProgrammaticAtLaunch : EdgeType::LaunchOrder;
    }
    return programmatic ? EdgeType::Programmatic : EdgeType::Default;
}

} // namespace

CUgraphNode addDriverNode(CUgraph graph, std::span<const Dependency> dependencies, CUgraphNodeParams& params) {
    thread_local std::vector<CUgraphNode> from;
    thread_local std::vector<CUgraphEdgeData> data;
    from.clear();
    data.clear();
    for (const Dependency& dependency : dependencies) {
        from.push_back(dependency.from);
        data.push_back(edgeDataOf(dependency.type));
    }
    CUgraphNode node = nullptr;
    CU(cuGraphAddNode, &node, graph, from.empty() ? nullptr : from.data(), from.empty() ? nullptr : data.data(),
       from.size(), &params);
    return node;
}

void setDependencies(CUgraph graph, CUgraphNode node, std::span<const Dependency> wanted) {
    const std::vector<Dependency> present = dependenciesOf(node);
    const auto [stale, missing] = std::ranges::mismatch(present, wanted);
    for (const Dependency& dependency : std::span(stale, present.end())) {
        const CUgraphEdgeData data = edgeDataOf(dependency.type);
        CU(cuGraphRemoveDependencies, graph, &dependency.from, &node, &data, 1);
    }
    for (const Dependency& dependency : std::span(missing, wanted.end())) {
        const CUgraphEdgeData data = edgeDataOf(dependency.type);
        CU(cuGraphAddDependencies, graph, &dependency.from, &node, &data, 1);
    }
}

std::vector<Dependency> dependenciesOf(CUgraphNode node) {
    std::size_t count = 0;
    CU(cuGraphNodeGetDependencies, node, nullptr, nullptr, &count);
    std::vector<CUgraphNode> from(count);
    std::vector<CUgraphEdgeData> data(count);
    CU(cuGraphNodeGetDependencies, node, from.data(), data.data(), &count);
    std::vector<Dependency> dependencies(count);
    for (std::size_t index = 0; index < count; ++index) {
        dependencies[index] = {from[index], edgeTypeOf(data[index])};
    }
    return dependencies;
}

std::vector<CUgraphNode> nodesOf(CUgraph graph) {
    std::size_t count = 0;
    CU(cuGraphGetNodes, graph, nullptr, &count);
    std::vector<CUgraphNode> nodes(count);
    CU(cuGraphGetNodes, graph, nodes.data(), &count);
    return nodes;
}

Kind kindOfNode(CUgraphNode node) {
    CUgraphNodeType type{};
    CU(cuGraphNodeGetType, node, &type);
    return toolkit::kindOfType(type);
}

} // namespace heddle::cuda
