#pragma once

#include "engine/trace/Pointers.h"

/// The tensors of a recorded program. All of this refers to the trace, which must outlive it.
namespace heddle {

/// A word of a node that lay in a live tensor when the node was given it.
struct TensorUse {
    const ObservedAllocation* tensor = nullptr;
    NodeIndex node = 0;
    Pointer pointer;

    /// Otherwise the word is in a struct, and may be a leftover in its padding.
    bool isSure() const { return pointer.certainty != Certainty::Possible; }
};

/// One for each tensor that the node points into: the surest, and of those one that may write.
std::vector<TensorUse> tensorUsesOf(const AllocationIndex& tensors, Ref<ObservedProcess> process,
                                    const NodeDetails& details, NodeIndex node);

/// Each tensor's uses in one graph, in the order in which the nodes were made. The tensors are in order of time.
using TensorUsers = std::map<const ObservedAllocation*, std::vector<TensorUse>>;
TensorUsers tensorUsersIn(const AllocationIndex& tensors, const ObservedGraph& graph);

/// A graph's private pool over one launch. A launch repeats the allocations of the capture, at their addresses.
struct PoolProfile {
    /// In the order in which they were captured, which is one in which they may run.
    std::vector<NodeIndex> nodes;
    /// At each of those.
    std::vector<Bytes> used;
    /// A position in `nodes`.
    std::size_t peak = 0;
    /// The driver's allocations that its tensors lie in, which other graphs may share.
    Bytes reserved;
    /// Those that its captures made.
    std::vector<const ObservedAllocation*> tensors;
};

/// The tensors of one graph.
class GraphTensors {
public:
    GraphTensors(const Trace& trace, Ref<ObservedGraph> graph);

    std::vector<TensorUse> usesOf(NodeIndex node) const;
    /// Empty for a tensor that the graph does not use.
    std::span<const TensorUse> usesOf(const ObservedAllocation& tensor) const;
    const PoolProfile& pool() const { return m_pool; }
    /// Those of the pool, largest first.
    std::vector<const ObservedAllocation*> aliveAt(NodeIndex node) const;
    /// What keeps a tensor of the pool alive at that node, in a few sentences.
    std::string whyAlive(const ObservedAllocation& tensor, NodeIndex node) const;

private:
    void profilePool();

    const Trace& m_trace;
    Ref<ObservedGraph> m_graph;
    AllocationIndex m_index;
    TensorUsers m_users;
    PoolProfile m_pool;
};

/// "tensor 12".
std::string tensorName(const Trace& trace, const ObservedAllocation& tensor);
/// "default pool", or "private pool of decode".
std::string poolName(const Trace& trace, const ObservedAllocation& tensor);
/// " at model.py:12", or nothing if the stack is not known.
std::string atLine(const Trace& trace, Ref<Stack> stack);

} // namespace heddle
