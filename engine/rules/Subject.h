#pragma once

#include "engine/model/Ordering.h"
#include "engine/rules/Access.h"
#include "engine/trace/Trace.h"

namespace heddle {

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
    /// `buffers` are the document's. For a graph of a trace, the document is the trace's.
    Subject(const Document& document, const BufferIndex& buffers, const Topology& topology,
            const Trace* trace = nullptr, const ObservedGraph* observed = nullptr);

    /// Null for a designed graph.
    const Trace* trace() const { return m_trace; }
    const Document& document() const { return m_document; }
    const Topology& topology() const { return m_topology; }
    const Node& node(NodeIndex index) const { return m_topology.node(index); }
    /// "blur", or "n3 (increment)" in a trace.
    std::string name(NodeIndex index) const;

    /// Null unless they are those of this source, whether it compiled or not.
    const SourceFacts* facts() const { return m_facts; }
    /// A source, header or binary was not read. There are then no facts, since they would be of other code.
    bool lacksCodeFile() const { return m_lacksCodeFile; }
    /// Null unless the node is a kernel whose function is known.
    const KernelFacts* factsOf(NodeIndex index) const { return m_kernelFacts[index]; }
    /// As in Unknown.h, for a node of any kind.
    bool isUnknown(NodeIndex index) const { return m_unknown[index]; }
    std::optional<bool> waits(NodeIndex index) const;
    const Buffer* find(const BufferName& bufferName) const { return m_buffers.find(bufferName); }
    std::optional<MemcpyExtents> extentsOf(const Memcpy& copy) const { return heddle::extentsOf(copy, m_buffers); }
    std::optional<Extent> extentOf(const Memset& set) const { return heddle::extentOf(set, m_buffers); }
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
    Footprint footprintOf(NodeIndex index) const;
    Footprint footprintOf(const Kernel& kernel, NodeIndex index) const;
    BufferUsage& usageOf(const Buffer* buffer);
    void addToUsages(NodeIndex index);

    const Document& m_document;
    const BufferIndex& m_buffers;
    const Topology& m_topology;
    const Trace* m_trace;
    const ObservedGraph* m_observed;
    bool m_lacksCodeFile;
    const SourceFacts* m_facts;
    std::unordered_map<const Buffer*, std::size_t> m_usageIndexes;
    std::vector<const KernelFacts*> m_kernelFacts;
    std::vector<bool> m_unknown;
    std::vector<Footprint> m_footprints;
    std::vector<BufferUsage> m_usages;
    bool m_lacksWaits = false;
    mutable std::optional<Ordering> m_presumed;
    mutable std::optional<Ordering> m_proven;
    mutable std::optional<Ordering> m_dependencies;
};

/// "n3 (increment)".
std::string observedNodeName(const Trace& trace, const ObservedGraph& graph, NodeIndex node);

} // namespace heddle
