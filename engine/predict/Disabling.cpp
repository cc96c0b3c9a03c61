#include "engine/predict/Disabling.h"

#include <fmt/format.h>

#include <algorithm>

namespace heddle {

std::set<NodeName> disabledMemsets(const Topology& topology, const std::set<NodeName>& disabled) {
    std::set<NodeName> memsets = disabled;
    std::erase_if(memsets, [&](const NodeName& name) {
        const auto index = topology.indexOf(name);
        return !index || topology.node(*index).kind() != Kind::Memset;
    });
    return memsets;
}

Reason reasonForEnabling(const NodeName& node, bool isEnabled) {
    return {UpdateMethod::Node,
            {node},
            fmt::format("{} was {} in this executable graph.", node.text, isEnabled ? "enabled" : "disabled")};
}

void planEmptying(Plan& plan, const std::set<NodeName>& emptiedBefore, const std::set<NodeName>& emptiedAfter) {
    if (emptiedBefore != emptiedAfter) {
        plan.method = UpdateMethod::Instantiate;
        plan.reasons.insert(plan.reasons.begin(), {UpdateMethod::Instantiate, {}, emptiedMemsets});
    }
}

void planDisabling(Plan& plan, const DisabledView& before, const DisabledView& after) {
    const std::set<NodeName> emptied = disabledMemsets(after.topology, after.disabled);
    planEmptying(plan, disabledMemsets(before.topology, before.disabled), emptied);
    for (NodeIndex index = 0; index < after.topology.size(); ++index) {
        const NodeName& name = after.topology.node(index).name;
        const bool isDisabled = after.disabled.contains(name);
        // An instantiation enables every node.
        const bool wasDisabled = plan.method != UpdateMethod::Instantiate &&
                                 before.disabled.contains(before.topology.node(plan.previous[index].value()).name);
        if (isDisabled != wasDisabled && !emptied.contains(name)) {
            plan.method = std::max(plan.method, UpdateMethod::Node);
            plan.reasons.push_back(reasonForEnabling(name, !isDisabled));
        }
    }
}

Graph withDisabled(Graph graph, const std::set<NodeName>& disabled) {
    for (Shared<Node>& node : graph.nodes) {
        if (disabled.contains(node->name)) {
            node.edit().isDisabled = true;
        }
    }
    return graph;
}

} // namespace heddle
