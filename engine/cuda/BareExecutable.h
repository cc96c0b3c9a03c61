#pragma once

#include "engine/cuda/NodeParams.h"

#include <set>

namespace heddle::cuda {

/// A graph instantiated with no user objects, for timing. The driver tracks each launch of an executable that has any,
/// which shows in a short launch, and the program that the user will write need not pay for it.
class BareExecutable {
public:
    /// Whether the graph is small enough for that to matter, and has only nodes that a second executable can repeat.
    static bool suits(const Topology& topology);

    BareExecutable(Resources& resources, const Snapshot& snapshot, const std::set<NodeName>& disabled);

    /// Let its launches end before it does.
    void launch() const;

private:
    CUstream m_stream;
    std::vector<Attachment> m_attachments;
    Owned<CUgraphExec> m_executable;
};

} // namespace heddle::cuda
