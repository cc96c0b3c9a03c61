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
    std::vector<NodeName> switched;
    // An instantiation enables every node.
    std::ranges::set_symmetric_difference(plan.method == UpdateMethod::Instantiate ? std::set<NodeName>()
                                                                                   : before.disabled,
                                          after.disabled, std::back_inserter(switched));
    for (const NodeName& node : switched) {
        if (!emptied.contains(node)) {
            plan.method = std::max(plan.method, UpdateMethod::Node);
            plan.reasons.push_back(reasonForEnabling(node, !after.disabled.contains(node)));
        }
    }
}

} // namespace heddle
