#include "engine/predict/MemoryPlan.h"

#include "engine/model/Ordering.h"
#include "engine/predict/MemoryPeak.h"
#include "engine/predict/PeakEdges.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace heddle {
namespace {

/// Raises each node's stage until it follows its dependencies. A node in a body has the stage of the body's owner.
void settleStages(const Topology& topology, std::vector<std::uint32_t>& stages) {
    for (const NodeIndex node : topology.order()) {
        if (const auto parent = topology.parentOf(node)) {
            stages[node] = stages[*parent];
            continue;
        }
        for (const auto& before : topology.predecessors(node)) {
            stages[node] = std::max(stages[node], stages[before.node] + 1);
        }
    }
}

void placeSpans(MemoryPlan& plan, const Topology& topology) {
    std::vector<std::uint32_t> stages(topology.size());
    settleStages(topology, stages);
    for (const PlannedAllocation& allocation : plan.allocations) {
        plan.peakStage = std::max(plan.peakStage, allocation.atPeak ? stages[allocation.alloc] : 0);
    }
    for (const PlannedAllocation& allocation : plan.allocations) {
        if (allocation.atPeak && allocation.free) {
            stages[*allocation.free] = plan.peakStage + 1;
        }
    }
    settleStages(topology, stages);
    plan.stages = std::ranges::max(stages) + 1;
    for (PlannedAllocation& allocation : plan.allocations) {
        allocation.firstStage = stages[allocation.alloc];
        allocation.lastStage =
            allocation.free ? std::max(stages[*allocation.free], allocation.firstStage) : plan.stages;
    }
}

void findSharing(std::vector<PlannedAllocation>& allocations, const Topology& topology) {
    const Ordering order(topology, [](EdgeType /*type*/, NodeIndex /*target*/) { return true; });
    for (std::size_t first = 0; first < allocations.size(); ++first) {
        const std::optional<NodeIndex> free = allocations[first].free;
        const std::size_t end = std::min(allocations.size(), first + 1 + MemoryPlan::maxNeighbours);
        for (std::size_t second = first + 1; free && second < end; ++second) {
            if (order.precedes(*free, allocations[second].alloc)) {
                allocations[first].sharesWith.push_back(second);
                allocations[second].sharesWith.push_back(first);
            }
        }
    }
}

} // namespace

Bytes roundedToSteps(Bytes size) {
    return graphMemoryStep * (size.value / graphMemoryStep.value + (size.value % graphMemoryStep.value == 0 ? 0 : 1));
}

MemoryPlan planMemory(const Document& document, const Topology& topology) {
    if (!topology.contains(Kind::Alloc) || topology.hasCycle()) {
        return {};
    }
    const BufferIndex buffers(document);
    const MemoryPeak peak = findMemoryPeak(buffers, topology);
    const std::set<NodeIndex> atPeak(peak.allocs.begin(), peak.allocs.end());
    MemoryPlan plan{.peak = peak.size};
    for (const auto& [buffer, alloc, free] : allocationsIn(topology)) {
        plan.allocations.push_back({.buffer = buffer,
                                    .size = buffers.sizeOf(buffer),
                                    .alloc = alloc,
                                    .free = free,
                                    .atPeak = atPeak.contains(alloc)});
    }
    placeSpans(plan, topology);
    findSharing(plan.allocations, topology);
    plan.edges = edgesThatLowerPeak(buffers, topology, plan);
    return plan;
}

std::vector<std::string> describe(const MemoryPlan& plan, const Topology& topology) {
    const auto name = [&](NodeIndex node) { return topology.node(node).name.text; };
    std::vector<std::string> lines;
    lines.reserve(plan.allocations.size() + plan.edges.size());
    for (const PlannedAllocation& allocation : plan.allocations) {
        lines.push_back(fmt::format("{}: {} from {} {}{}", allocation.buffer.text, formatBytes(allocation.size),
                                    name(allocation.alloc),
                                    allocation.free ? "to " + name(*allocation.free) : "until after the launch",
                                    allocation.atPeak ? ", in the peak" : ""));
    }
    for (const PeakEdge& edge : plan.edges) {
        lines.push_back(fmt::format("{} an edge from {} to {}, the peak is {}",
                                    &edge == plan.edges.data() ? "With" : "Also with", name(edge.from), name(edge.to),
                                    formatBytes(edge.peak)));
    }
    return lines;
}

} // namespace heddle
