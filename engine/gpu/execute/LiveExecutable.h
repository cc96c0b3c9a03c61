#pragma once

#include "engine/gpu/execute/DriverGraph.h"
#include "engine/gpu/execute/Workload.h"
#include "engine/protocol/Requests.h"

#include <set>

namespace heddle::cuda {

struct ExecutableState {
    RevisionPointer withoutOverrides;
    /// The same nodes with the executable's overrides applied, or the same revision.
    RevisionPointer effective;
    std::set<NodeName> disabled;
};

/// A CUgraphExec with its own CUgraph, because the driver allows only one executable graph for a graph that has alloc
/// or conditional nodes.
class LiveExecutable final : public Workload {
public:
    LiveExecutable(Resources& resources, ExecutableId id) : m_resources(resources), m_id(id) {}

    /// Edits the graph, then takes the cheapest update method that the driver accepts. Launches in flight keep
    /// what they had. After an exception, discard this object.
    Updated follow(const ExecutableState& state);

    /// The time since which the executable graph has held unused attachments that cuGraphExecUpdate would release.
    std::optional<Nanoseconds> supersededSince() const { return m_driverGraph ? m_supersededSince : std::nullopt; }
    /// Whether there are so many old attachments that a graph update costs less than the node updates that made them.
    bool hasPiledUp() const { return m_nodeUpdatesSinceGraphUpdate > 64 + m_nodes.size() / 16; }
    /// Releases the old attachments with cuGraphExecUpdate, since a node update moves no user object. Throws as
    /// `follow` does.
    void releaseOld();

    /// Each destroys one of the graph and the executable graph, and keeps the other. The next `follow` instantiates.
    void destroyGraph();
    void destroyExecutable();

    ExecutableId id() const { return m_id; }
    /// Zero for the one that has been destroyed.
    OwnerId owner() const { return m_owner ? m_owner->id() : OwnerId{}; }
    OwnerId graphOwner() const { return m_driverGraph ? m_driverGraph->owner() : OwnerId{}; }
    CUgraphExec handle() const { return m_executable.get(); }
    std::uint32_t version() const { return m_version; }
    const DriverGraph& driverGraph() const { return *m_driverGraph; }
    /// The graph without this executable graph's overrides.
    const Topology& defined() const { return m_driverGraph->revision().topology; }

    /// As in RunStarted.
    std::vector<CapturedNode> captured() const;

    const Revision& revision() const override { return *m_effective; }
    const Attachment& attachmentOf(NodeIndex index) const override;
    const Bindings& bindings() const override { return m_bindings; }
    void launch() override;
    std::vector<std::optional<NodeIndex>> nodesOf(std::span<const Activity> activities) const override;

private:
    struct ExecutableNode {
        /// In `m_instantiatedFrom`, whatever graph has updated the executable since.
        CUgraphNode handle = nullptr;
        DriverGraph::TraceIndex traceIndex;
        /// In `m_asInstantiated`.
        NodeIndex original = 0;
        bool enabled = true;
        AttachmentId attachment;
        /// Whether that is this executable's own, and still of the node's parameters.
        bool overridden = false;
        std::vector<CapturedNode> captured;
    };

    void followGraph(const RevisionPointer& next, const std::set<NodeName>& emptied, Updated& update);
    void applyUpdate(const Plan& plan, Updated& update);
    void setNode(NodeIndex index, Updated& update);
    /// Does an instantiation or a graph update, which moves the graph's user objects to the executable.
    void takeReferences(const std::function<void()>& call);
    void updateGraph();
    void instantiate();
    void adoptGraph(Updated& update);
    void applyDisabled(const std::set<NodeName>& disabled, Updated& update);

    Resources& m_resources;
    ExecutableId m_id;
    RevisionPointer m_effective;
    Bindings m_bindings;
    RevisionPointer m_asInstantiated;
    std::vector<ExecutableNode> m_nodes;
    std::shared_ptr<DriverGraph> m_driverGraph;
    std::shared_ptr<DriverGraph> m_instantiatedFrom;
    Keeper m_keeper;
    Owned<CUgraphExec> m_executable;
    /// After the executable, so that its end is noted before the driver can release anything.
    std::optional<ScopedOwner> m_owner;
    std::optional<Nanoseconds> m_supersededSince;
    std::size_t m_nodeUpdatesSinceGraphUpdate = 0;
    std::uint32_t m_version = 0;
};

} // namespace heddle::cuda
