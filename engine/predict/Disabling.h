#pragma once

#include "engine/predict/Plan.h"

#include <set>

/// How disabled nodes reach an executable graph. After cuGraphNodeSetEnabled has disabled a small memset, the nodes
/// behind it no longer wait for a kernel before it. So a disabled memset is built as an empty node.
namespace heddle {

inline constexpr auto emptiedMemsets = "An empty node stands for a disabled memset, since the driver would not keep "
                                       "the order of the nodes around that memset.";

/// Those of the disabled nodes that are built as empty nodes.
std::set<NodeName> disabledMemsets(const Topology& topology, const std::set<NodeName>& disabled);

/// What an update reports for a call of cuGraphNodeSetEnabled.
Reason reasonForEnabling(const NodeName& node, bool isEnabled);

/// Makes the plan an instantiation if other memsets are built as empty nodes than before.
void planEmptying(Plan& plan, const std::set<NodeName>& emptiedBefore, const std::set<NodeName>& emptiedAfter);

struct DisabledView {
    const Topology& topology;
    const std::set<NodeName>& disabled;
};

/// Adds to the plan between these two topologies: `planEmptying`, and then a reason for each call of
/// cuGraphNodeSetEnabled.
void planDisabling(Plan& plan, const DisabledView& before, const DisabledView& after);

/// The graph as an executable graph runs it that has these nodes disabled too.
Graph withDisabled(Graph graph, const std::set<NodeName>& disabled);

} // namespace heddle
