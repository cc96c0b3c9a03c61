#pragma once

#include "engine/cuda/Definition.h"
#include "engine/cuda/Workload.h"

#include <set>

namespace heddle::cuda {

struct ExecutableState {
    SnapshotPointer definition;
    /// The same nodes with the executable's overrides applied, or the same snapshot.
    SnapshotPointer effective;
    std::set<NodeName> disabled;
};

/// A CUgraphExec and a definition of its own, so the driver's limit of one executable for a graph that allocates or
/// branches never binds.
class LiveExecutable final : public Workload {
public:
    explicit LiveExecutable(Resources& resources) : m_resources(resources) {}

    /// Edits the definition, then takes the cheapest route that the driver accepts. The GPU must be idle. After an
    /// exception, discard this object.
    Updated follow(const ExecutableState& state);

    std::uint32_t version() const { return m_version; }
    const Definition& definition() const { return *m_definition; }

    const Snapshot& snapshot() const override { return *m_effective; }
    const Attachment& attachmentOf(NodeIndex index) const override { return *m_nodes[index].attachment; }
    const Bindings& bindings() const override { return m_definition->bindings(); }
    void launch() override;
    std::vector<std::optional<NodeIndex>> nodesOf(std::span<const Activity> activities) const override;

private:
    struct ExecutableNode {
        /// In `m_instantiatedFrom`, whatever graph has updated the executable since.
        CUgraphNode handle = nullptr;
        std::uint32_t traceIndex = 0;
        /// In `m_asInstantiated`.
        NodeIndex original = 0;
        bool enabled = true;
        AttachmentPointer attachment;
    };

    void followDefinition(const SnapshotPointer& next, Updated& update);
    void takeRoute(const Plan& plan, Updated& update);
    void setNodes(std::span<const NodeIndex> indexes, Updated& update);
    void updateWhole();
    void instantiate();
    void adoptDefinition(Updated& update);
    void applyDisabled(const std::set<NodeName>& disabled, Updated& update);

    Resources& m_resources;
    SnapshotPointer m_effective;
    SnapshotPointer m_asInstantiated;
    std::vector<ExecutableNode> m_nodes;
    std::shared_ptr<Definition> m_definition;
    std::shared_ptr<Definition> m_instantiatedFrom;
    Owned<CUgraphExec> m_executable;
    std::uint32_t m_version = 0;
};

} // namespace heddle::cuda
