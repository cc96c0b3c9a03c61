#pragma once

#include "engine/analysis/NodeActivity.h"

namespace heddle {

struct CriticalStep {
    NodeIndex node = 0;
    /// The step before it in the same scope.
    std::optional<NodeIndex> predecessor;
};

/// From the node that ended last, back along whichever dependency let each node go last. The path begins and ends at
/// nodes that left spans, and passes through those that leave none. O(nodes + edges).
std::vector<CriticalStep> criticalPathOf(const Topology& topology, const std::vector<NodeActivity>& activities);

} // namespace heddle
