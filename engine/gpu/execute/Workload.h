#pragma once

#include "engine/gpu/execute/NodeParams.h"

namespace heddle::cuda {

/// Work that can be launched and measured: an executable graph, or the same calls on plain streams.
class Workload {
public:
    virtual ~Workload() = default;

    virtual const Revision& revision() const = 0;
    virtual const Attachment& attachmentOf(NodeIndex index) const = 0;
    /// Where the latest launch put its graph memory.
    virtual const Bindings& bindings() const = 0;
    /// Enqueues one launch, which begins and ends on the GPU's stream.
    virtual void launch() = 0;
    /// For each record of one launch, the node that it belongs to, if `agrees` confirms one. The nodes that calls
    /// were captured as come after those of the revision.
    virtual std::vector<std::optional<NodeIndex>> nodesOf(std::span<const Activity> activities) const = 0;
};

/// The variables, and the buffers that the graph uses and that outlive a launch, but for those of a snapshot.
std::vector<const Buffer*> storedBuffers(const Revision& revision);

/// Whether the record's kind, kernel name and grid are those of the node.
bool agrees(const Activity& activity, const Revision& revision, NodeIndex index);
bool agrees(const Activity& activity, const CapturedNode& node);

} // namespace heddle::cuda
