#pragma once

#include "engine/gpu/execute/Dependencies.h"
#include "engine/gpu/execute/NodeParams.h"

namespace heddle::cuda {

/// A CUgraph that mirrors a revision, node for node. Nodes are addressed by their index in that revision.
class DriverGraph {
public:
    /// Adds the nodes in `order`, in which a node comes after its parent and after the allocations that it uses.
    DriverGraph(Resources& resources, RevisionPointer revision, std::span<const NodeIndex> order,
                ExecutableId executable = {}, std::set<NodeName> emptied = {});

    /// The plan leads from its revision to `next`. After an exception, the graph must be retired.
    void mutate(RevisionPointer next, const Plan& plan);
    /// Releases its attachments. Its node handles stay usable for node updates of an executable graph made from it.
    void retire();

    const Revision& revision() const { return *m_revision; }
    const RevisionPointer& sharedRevision() const { return m_revision; }
    CUgraph handle() const { return m_graph.get(); }
    CUgraphNode handleOf(NodeIndex index) const { return m_slots[index].handle; }
    /// The top level, or a body.
    CUgraph handleOf(Scope scope) const;
    /// See onlyAppends.
    bool hasBeenRewired() const { return m_rewired; }
    OwnerId owner() const { return m_owner.id(); }
    AttachmentId attachmentOf(NodeIndex index) const { return m_slots[index].attachment; }
    const Bindings& bindings() const { return m_bindings; }

    /// A graph update pairs nodes by the order in which they were added, so a replacement must repeat it.
    std::vector<NodeIndex> creationOrder() const;
    /// The index that CUPTI's records will carry in an executable made now.
    struct TraceIndex {
        std::uint32_t own = 0;
        /// For a call: that of the first of its captured nodes, which the others follow.
        std::uint32_t captured = 0;
    };
    /// For each node.
    std::vector<TraceIndex> traceIndexes() const;
    const std::vector<CapturedNode>& capturedBy(NodeIndex index) const { return m_slots[index].captured; }

private:
    struct Slot {
        CUgraphNode handle = nullptr;
        std::uint64_t serial = 0;
        std::uint32_t placeAtTop = 0;
        std::vector<CUgraph> bodies;
        CUgraphConditionalHandle condition = 0;
        AttachmentId attachment;
        /// The graph that retains the attachment.
        GraphOwner owner;
        OwnerId childCopy;
        std::vector<CapturedNode> captured;
    };

    GraphOwner ownerOf(NodeIndex index) const;
    void listWantedDependencies(NodeIndex index, std::vector<Dependency>& dependencies) const;
    void bindConditions();
    void setNode(NodeIndex index, const Node& node);
    void addNodes(std::span<const NodeIndex> order);
    void addNode(NodeIndex index, std::span<const Dependency> dependencies, Lookups& lookups);
    void removeNodes(const Plan& plan);
    void rewire(NodeIndex index);

    Resources& m_resources;
    RevisionPointer m_revision;
    ExecutableId m_executable;
    std::vector<Slot> m_slots;
    /// The modules and events whose handles a retired graph's nodes still have.
    std::set<std::shared_ptr<void>> m_named;
    Owned<CUgraph> m_graph = makeGraph();
    /// After the graph, so that its end is noted before the driver can release anything.
    ScopedOwner m_owner;
    /// Destroyed ones included.
    std::uint32_t m_addedAtTop = 0;
    Bindings m_bindings;
    std::uint64_t m_nextSerial = 0;
    bool m_rewired = false;
};

} // namespace heddle::cuda
