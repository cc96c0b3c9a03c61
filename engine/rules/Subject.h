#pragma once

#include "engine/model/Ordering.h"
#include "engine/rules/Access.h"
#include "engine/trace/Trace.h"

namespace heddle {

namespace diagnosis {
class Evidence;
} // namespace diagnosis

struct BufferUse {
    NodeIndex node = 0;
    Access access;
};

/// What a graph does with one buffer, each list in the order of Topology::order.
struct BufferUsage {
    const Buffer* buffer = nullptr;
    std::vector<BufferUse> uses;
    /// Only for graph memory, and in a designed graph only those at the top level.
    std::vector<NodeIndex> allocs;
    std::vector<NodeIndex> frees;
    /// An alloc or free node in a body is an error of its own, which lifetime rules should not repeat.
    bool hasNestedAllocOrFree = false;
};

/// The graph under check, be it designed, recorded or imported, with what several rules need to know about it.
class Subject {
public:
    /// `buffers` are the document's.
    Subject(const Document& document, const BufferIndex& buffers, const Topology& topology);
    /// `flags` are those that the program tried to instantiate it with.
    Subject(const diagnosis::Evidence& evidence, Ref<ObservedGraph> graph, InstantiateFlags flags);

    bool isDesigned() const { return m_evidence == nullptr; }
    /// These two are for a graph that is not designed.
    const diagnosis::Evidence& evidence() const { return *m_evidence; }
    Ref<ObservedGraph> graph() const { return m_graph; }
    /// Not in a snapshot: what its kernels touch is not known, and one wrong answer can look right for many runs.
    bool mayAdviseFewerEdges() const { return !m_document.snapshot; }
    /// Whether it lies in a repeated group, where one edge stands for many.
    bool isRepeated(NodeIndex index) const;
    InstantiateFlags flags() const { return m_flags; }
    const Document& document() const { return m_document; }
    const Topology& topology() const { return m_topology; }
    const Node& node(NodeIndex index) const { return m_topology.node(index); }
    EdgeEnds endsOf(NodeIndex from, NodeIndex to) const { return {node(from).id, node(to).id}; }
    /// "blur", or "n3 (increment)" in a trace.
    std::string name(NodeIndex index) const;

    /// Null unless they are those of this source, whether it compiled or not.
    const SourceFacts* facts() const { return m_facts; }
    /// A source, header or binary was not read. There are then no facts, since they would be of other code.
    bool lacksCodeFile() const { return m_lacksCodeFile; }
    /// Null unless the node is a kernel whose function is known.
    const KernelFacts* factsOf(NodeIndex index) const { return m_kernelFacts[index]; }
    /// As in Unknown.h, for a node of any kind.
    bool isUnknown(NodeIndex index) const;
    /// True in code for a GPU before Hopper, whose programmatic edges run as default edges.
    std::optional<bool> waits(NodeIndex index) const;
    const Buffer* find(const BufferName& bufferName) const { return m_buffers.find(bufferName); }
    const BufferIndex& buffers() const { return m_buffers; }
    const Footprint& footprint(NodeIndex index) const { return m_footprints[index]; }
    /// In the order of Document::buffers. In a trace, only those that this graph uses.
    std::span<const BufferUsage> usages() const { return m_usages; }

    /// The node itself, or the top-level node that holds it.
    NodeIndex outermost(NodeIndex index) const;
    /// The two nodes, or the nodes that hold them, in the innermost scope that has both.
    std::pair<NodeIndex, NodeIndex> siblingsOf(NodeIndex a, NodeIndex b) const;

    /// Whether the edge is known to make its source's writes visible to its target.
    bool ordersMemory(EdgeType type, NodeIndex target) const;
    /// These three need a graph with no cycle. The first takes a kernel whose wait is unknown to wait, so that an
    /// accusation never rests on a guess; the second takes it not to, so that advice never does; the third counts every
    /// edge.
    const Ordering& presumedOrder() const;
    const Ordering& provenOrder() const;
    const Ordering& dependencyOrder() const;

private:
    void studyNodes();
    BufferUsage& usageOf(const Buffer* buffer);
    void addToUsages(NodeIndex index);

    const Document& m_document;
    const BufferIndex& m_buffers;
    const Topology& m_topology;
    InstantiateFlags m_flags;
    const diagnosis::Evidence* m_evidence = nullptr;
    Ref<ObservedGraph> m_graph;
    bool m_lacksCodeFile = false;
    const SourceFacts* m_facts = nullptr;
    std::unordered_map<const Buffer*, std::size_t> m_usageIndexes;
    std::vector<const KernelFacts*> m_kernelFacts;
    std::vector<Footprint> m_footprints;
    std::vector<BufferUsage> m_usages;
    std::set<NodeId> m_repeated;
    bool m_lacksWaits = false;
    mutable std::optional<Ordering> m_presumed;
    mutable std::optional<Ordering> m_proven;
    mutable std::optional<Ordering> m_dependencies;
};

} // namespace heddle
