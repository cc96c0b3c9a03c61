#include "engine/cuda/Workload.h"

namespace heddle::cuda {

std::set<BufferName> escapingBuffers(const Topology& topology) {
    std::set<BufferName> escaping;
    for (const NodeIndex index : topology.order()) {
        if (const auto* alloc = topology.node(index).as<Alloc>()) {
            escaping.insert(alloc->buffer);
        } else if (const auto* free = topology.node(index).as<Free>()) {
            escaping.erase(free->buffer);
        }
    }
    return escaping;
}

std::vector<const Buffer*> storedBuffers(const Snapshot& snapshot) {
    std::set<BufferName> used;
    for (const auto& node : snapshot.topology.graph().nodes) {
        for (const BufferName& name : buffersUsed(node->operation)) {
            used.insert(name);
        }
    }
    std::vector<const Buffer*> stored;
    for (const Buffer& buffer : snapshot.document.buffers) {
        if (used.contains(buffer.name) && buffer.memory != MemoryKind::Graph) {
            stored.push_back(&buffer);
        }
    }
    return stored;
}

bool agrees(const Activity& activity, const Snapshot& snapshot, NodeIndex index) {
    const Node& node = snapshot.topology.node(index);
    if (const KernelFacts* facts = snapshot.factsOf(node)) {
        return activity.symbol == facts->symbol && activity.grid == node.as<Kernel>()->grid;
    }
    const bool moves = node.kind() == Kind::Memcpy || node.kind() == Kind::Memset;
    return moves && (activity.kind == node.kind() || activity.symbol.starts_with(spell(node.kind())));
}

} // namespace heddle::cuda
