#include "engine/cuda/DriverFaults.h"

#include <algorithm>
#include <ranges>

namespace heddle::cuda {
namespace {

bool nestsConditionals(const Topology& topology) {
    const auto isConditional = [&](NodeIndex index) { return topology.node(index).kind() == Kind::Conditional; };
    for (NodeIndex index = 0; index < topology.size(); ++index) {
        for (auto above = topology.parentOf(index); above && isConditional(index); above = topology.parentOf(*above)) {
            if (isConditional(*above)) {
                return true;
            }
        }
    }
    return false;
}

/// For each node, whether it is a `while` or has one at any depth in its bodies.
std::vector<bool> holdersOfLoops(const Topology& topology) {
    std::vector<bool> holders(topology.size());
    for (const NodeIndex index : std::views::reverse(topology.order())) {
        const auto* conditional = topology.node(index).as<Conditional>();
        holders[index] = holders[index] || (conditional != nullptr && conditional->type == ConditionType::While);
        if (const auto parent = topology.parentOf(index); parent && holders[index]) {
            holders[*parent] = true;
        }
    }
    return holders;
}

/// A scope's loops run one at a time only if a single path passes them all.
bool hasLoopsSideBySide(const Topology& topology) {
    const std::vector<bool> holders = holdersOfLoops(topology);
    std::vector<std::uint32_t> mostOnAPath(topology.size());
    std::map<Scope, std::uint32_t> seenIn;
    for (const NodeIndex index : topology.order()) {
        for (const auto& from : topology.predecessors(index)) {
            mostOnAPath[index] = std::max(mostOnAPath[index], mostOnAPath[from.node]);
        }
        if (holders[index] && mostOnAPath[index]++ != seenIn[topology.node(index).scope]++) {
            return true;
        }
    }
    return false;
}

} // namespace

std::string otherCausesOfLaunchFailure(const Topology& topology, bool hasCupti) {
    std::string causes;
    if (!topology.contains(Kind::Conditional)) {
        return causes;
    }
    if (hasLoopsSideBySide(topology)) {
        causes += "Or the driver caused it, as it can where two loops run side by side: try one after the other. ";
    }
    if (hasCupti && nestsConditionals(topology)) {
        causes += "Or CUPTI caused it, as it can where a conditional lies inside another: if so, the graph runs with "
                  "HEDDLE_NO_CUPTI=1. ";
    }
    return causes;
}

} // namespace heddle::cuda
