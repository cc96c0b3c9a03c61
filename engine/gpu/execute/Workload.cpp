#include "engine/gpu/execute/Workload.h"

namespace heddle::cuda {

std::vector<const Buffer*> storedBuffers(const Revision& revision) {
    const std::set<BufferName> used = buffersUsedIn(revision.topology.graph());
    std::vector<const Buffer*> stored;
    for (const Buffer& buffer : revision.document.buffers) {
        if ((used.contains(buffer.name) || !buffer.variable.empty()) && buffer.memory != MemoryKind::Graph &&
            !buffer.saved) {
            stored.push_back(&buffer);
        }
    }
    return stored;
}

bool agrees(const Activity& activity, const Revision& revision, NodeIndex index) {
    const Node& node = revision.topology.node(index);
    if (const KernelFacts* facts = revision.factsOf(node)) {
        return activity.symbol == facts->symbol &&
               (activity.grid == node.as<Kernel>()->grid || facts->gridCountsClusters);
    }
    return node.kind() != Kind::Kernel && agrees(activity, CapturedNode{.kind = node.kind()});
}

bool agrees(const Activity& activity, const CapturedNode& node) {
    if (node.kind == Kind::Kernel) {
        return activity.symbol == node.symbol;
    }
    const bool moves = node.kind == Kind::Memcpy || node.kind == Kind::Memset;
    return moves && (activity.kind == node.kind || activity.symbol.starts_with(spell(node.kind)));
}

} // namespace heddle::cuda
