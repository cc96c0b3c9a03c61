#pragma once

#include "engine/analysis/Compare.h"

namespace heddle {

/// What the sources of two graphs both tell, where at least one graph is a program's.
struct KnownParts {
    bool areBothObserved = false;
    /// A profiler's trace has no edges, and no launch attributes either.
    bool edges = true;
    bool edgeTypes = true;
    bool launchSizes = true;
    bool arguments = true;
    bool addresses = true;
    /// Most drivers leave clusters, events and a condition's default out of a dump, so these count only between two
    /// sources of one kind.
    bool areSourcesAlike = false;
    /// Every address then reads as zero.
    bool blanksAddresses = false;

    KnownParts(const ComparedGraph& before, const ComparedGraph& after);

    /// Only a verbose dump numbers each node's dependencies.
    bool dependencyOrder() const { return edgeTypes || (launchSizes && addresses); }
    /// What could differ without showing. Each is a sentence.
    std::vector<std::string> unknown() const;
    /// The node's operation with only those parts. Two programs number their buffers apart, so its operands are
    /// addresses in the buffers "device" and "host".
    Operation of(const Node& node, const NodeDetails& details) const;
};

} // namespace heddle
