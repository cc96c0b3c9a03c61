#pragma once

#include "engine/gpu/execute/Workload.h"

#include <functional>

namespace heddle::cuda {

/// Makes a stream program's calls for real, either to run them or to capture them.
class StreamWorkload final : public Workload {
public:
    /// The revision's graph is the predicted one: a node for each piece of work, in the order of the steps.
    StreamWorkload(Resources& resources, RevisionPointer predicted, StreamProgram program);

    /// The graph that the driver records, read back from it. Throws Error, naming the step, if it refuses.
    Graph capture();

    const Revision& revision() const override { return *m_revision; }
    const Attachment& attachmentOf(NodeIndex index) const override { return m_attachments[index]; }
    const Bindings& bindings() const override { return m_bindings; }
    void launch() override;
    std::vector<std::optional<NodeIndex>> nodesOf(std::span<const Activity> activities) const override;

private:
    CUstream stream(std::uint32_t number);
    CUevent event(const EventName& name);
    void issueAll(const std::function<void(CUstream)>& afterWork);
    void issueWork(NodeIndex index, bool programmatic, CUstream on);
    Graph readBack(CUgraph graph, const std::vector<CUgraphNode>& handles) const;

    Resources& m_resources;
    RevisionPointer m_revision;
    StreamProgram m_program;
    Bindings m_bindings;
    bool m_capturing = false;
    /// Kept from launch to launch unless they point into graph memory, so that a launch costs only the driver's time.
    std::vector<std::unique_ptr<NodeParams>> m_params;
    std::vector<Attachment> m_attachments;
    std::map<std::uint32_t, Owned<CUstream>> m_streams;
    std::map<EventName, Owned<CUevent>> m_events;
};

} // namespace heddle::cuda
