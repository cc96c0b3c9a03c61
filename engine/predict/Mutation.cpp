#include "engine/predict/Mutation.h"

#include "engine/base/InWords.h"

#include <fmt/format.h>

#include <algorithm>

namespace heddle {
bool onlyAppends(const Topology& before, const Topology& after, const Plan& plan) {
    std::size_t unchanged = 0;
    for (NodeIndex index = 0; index < after.size(); ++index) {
        const auto same = [&](const Topology::Neighbour& old, const Topology::Neighbour& now) {
            return plan.previous[now.node] == old.node && now.type == old.type;
        };
        const auto old = plan.previous[index];
        unchanged += old && std::ranges::equal(before.predecessors(*old), after.predecessors(index), same) ? 1 : 0;
    }
    return unchanged == before.size();
}

std::vector<bool> keptNodes(const Topology& before, const Plan& plan) {
    std::vector<bool> kept(before.size());
    for (const auto& old : plan.previous) {
        if (old) {
            kept[*old] = true;
        }
    }
    return kept;
}

std::optional<std::string> whyNotMutate(const Topology& before, const Topology& after, const Plan& plan) {
    const bool allocates = before.contains(Kind::Alloc) || after.contains(Kind::Alloc);
    if (allocates && plan.method == UpdateMethod::Instantiate && !onlyAppends(before, after, plan)) {
        return "A graph with an alloc node cannot lose a node or an edge, and its addresses depend on its edges.";
    }
    for (const NodeIndex index : plan.changed) {
        const Node& node = after.node(index);
        const Node& old = before.node(*plan.previous[index]);
        if (node.kind() == Kind::Alloc || node.kind() == Kind::Free || node.kind() == Kind::Conditional ||
            node.kind() == Kind::Call) {
            return fmt::format("The driver cannot change the {} node {} in place.", inWords(node.kind()),
                               node.name.text);
        }
        const auto* kernel = node.as<Kernel>();
        if (kernel != nullptr &&
            (kernel->cluster != old.as<Kernel>()->cluster || kernel->cooperative != old.as<Kernel>()->cooperative)) {
            return fmt::format(
                "The driver does not reliably change the clusters or the cooperative launch of {} in place.",
                node.name.text);
        }
    }
    const std::vector<bool> kept = keptNodes(before, plan);
    for (NodeIndex index = 0; index < before.size(); ++index) {
        if (!kept[index] && before.node(index).kind() == Kind::Conditional) {
            return "A conditional's handle cannot be destroyed, and one that no node uses stops instantiation.";
        }
    }
    return std::nullopt;
}

} // namespace heddle
