#pragma once

#include "engine/gpu/driver/Driver.h"
#include "engine/model/Graph.h"

namespace heddle::cuda {

struct Dependency {
    CUgraphNode from = nullptr;
    EdgeType type = EdgeType::Default;

    bool operator==(const Dependency&) const = default;
};

CUgraphNode addDriverNode(CUgraph graph, std::span<const Dependency> dependencies, CUgraphNodeParams& params);
/// Leaves them in this order: the driver lists them as they were added, and cuGraphExecUpdate pairs them by that.
void setDependencies(CUgraph graph, CUgraphNode node, std::span<const Dependency> wanted);

/// These three read the driver's own record, in its order.
std::vector<Dependency> dependenciesOf(CUgraphNode node);
std::vector<CUgraphNode> nodesOf(CUgraph graph);
Kind kindOfNode(CUgraphNode node);

} // namespace heddle::cuda
