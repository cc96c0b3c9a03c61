#pragma once

#include "engine/model/Topology.h"

namespace heddle {

enum class HostNodes : bool { LeaveNoSpan, LeaveSpans };

/// For each node that leaves a span, the nearest ones before it that do too: through empty, event and memory nodes, and
/// into and out of bodies. A node without a span hands on at most 256, which keeps this linear.
std::vector<std::vector<NodeIndex>> spanPredecessors(const Topology& topology, HostNodes hostNodes);

} // namespace heddle
