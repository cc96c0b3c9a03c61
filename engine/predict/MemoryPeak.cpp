#include "engine/predict/MemoryPeak.h"

#include "engine/predict/FlowNetwork.h"

#include <map>

namespace heddle {
namespace {

constexpr FlowNetwork::Vertex freedBytes = 0;
constexpr FlowNetwork::Vertex wantedBytes = 1;

FlowNetwork::Vertex entryOf(NodeIndex node) {
    return 2 * node + 2;
}

FlowNetwork::Vertex exitOf(NodeIndex node) {
    return entryOf(node) + 1;
}

/// Has a path from one node's exit to another's entry exactly if the first comes before the second.
FlowNetwork orderingNetwork(const Topology& topology) {
    FlowNetwork network(entryOf(topology.size()));
    for (NodeIndex node = 0; node < topology.size(); ++node) {
        network.connect(entryOf(node), exitOf(node));
        for (const auto& next : topology.successors(node)) {
            network.connect(exitOf(node), entryOf(next.node));
        }
        if (const auto parent = topology.parentOf(node)) {
            network.connect(entryOf(*parent), entryOf(node));
            network.connect(exitOf(node), exitOf(*parent));
        }
    }
    return network;
}

} // namespace

std::vector<NodeAllocation> allocationsIn(const Topology& topology) {
    std::vector<NodeAllocation> allocations;
    std::map<BufferName, std::size_t> live;
    for (const NodeIndex node : topology.order()) {
        const auto* free = topology.node(node).as<Free>();
        if (const auto* alloc = topology.node(node).as<Alloc>()) {
            live[alloc->buffer] = allocations.size();
            allocations.push_back({alloc->buffer, node});
        } else if (free != nullptr && live.contains(free->buffer)) {
            allocations[live.extract(free->buffer).mapped()].free = node;
        }
    }
    return allocations;
}

// By the weighted form of Dilworth's theorem, the heaviest antichain is what the allocations still lack once as many
// freed bytes as possible have flowed to later ones. The flow runs along the graph's own edges, so the quadratic
// transitive closure is never built. The set itself is the allocations that span the minimum cut.
MemoryPeak findMemoryPeak(const BufferIndex& buffers, const Topology& topology) {
    if (!topology.contains(Kind::Alloc)) {
        return {};
    }
    FlowNetwork network = orderingNetwork(topology);
    const std::vector<NodeAllocation> allocations = allocationsIn(topology);
    std::vector<FlowNetwork::Arc> demands;
    for (const auto& [buffer, alloc, free] : allocations) {
        demands.push_back(network.connect(entryOf(alloc), wantedBytes, buffers.sizeOf(buffer).value));
        if (free) {
            network.connect(freedBytes, exitOf(*free), buffers.sizeOf(buffer).value);
        }
    }
    network.saturate(freedBytes, wantedBytes);
    const std::vector<std::uint32_t> levels = network.levelsFrom(freedBytes);
    MemoryPeak peak;
    for (std::size_t index = 0; index < allocations.size(); ++index) {
        const auto& [buffer, alloc, free] = allocations[index];
        peak.size += Bytes{network.spareCapacity(demands[index])};
        if (levels[entryOf(alloc)] == 0 && (!free || levels[exitOf(*free)] != 0)) {
            peak.allocs.push_back(alloc);
        }
    }
    return peak;
}

Bytes graphMemoryPeak(const BufferIndex& buffers, const Topology& topology) {
    return findMemoryPeak(buffers, topology).size;
}

} // namespace heddle
