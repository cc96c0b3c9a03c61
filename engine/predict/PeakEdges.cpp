#include "engine/predict/PeakEdges.h"

#include "engine/model/Ordering.h"
#include "engine/predict/MemoryPeak.h"

#include <algorithm>
#include <set>

namespace heddle {
namespace {

constexpr std::size_t maxEdges = 32;
constexpr std::size_t maxRivals = 12;
/// Trying an edge costs about as much as the graph has nodes.
constexpr std::size_t maxNodesVisited = 200'000;

Graph withEdge(const Topology& topology, const PeakEdge& edge) {
    Graph graph = topology.graph();
    graph.edges.push_back({topology.node(edge.from).id, topology.node(edge.to).id});
    return graph;
}

/// An edge lowers the peak only by ordering two of its allocations, so those come first, the largest leading. An edge
/// between two others may do so too, and order more besides.
std::vector<PeakEdge> candidateEdges(const Topology& topology, const MemoryPlan& plan, const MemoryPeak& peak) {
    const std::set<NodeIndex> atPeak(peak.allocs.begin(), peak.allocs.end());
    std::vector<const PlannedAllocation*> rivals;
    std::ranges::transform(plan.allocations, std::back_inserter(rivals), [](const auto& each) { return &each; });
    std::ranges::stable_sort(rivals, std::greater(), [&](const PlannedAllocation* each) {
        return std::pair(atPeak.contains(each->alloc), each->size);
    });
    rivals.resize(std::min(rivals.size(), maxRivals));
    const Ordering order(topology, [](EdgeType /*type*/, NodeIndex /*target*/) { return true; });
    std::vector<PeakEdge> edges;
    const auto offer = [&](const PlannedAllocation& first, const PlannedAllocation& second) {
        if (first.free && topology.node(*first.free).scope == topology.node(second.alloc).scope &&
            !order.precedes(second.alloc, *first.free) && !order.precedes(*first.free, second.alloc)) {
            edges.push_back({*first.free, second.alloc});
        }
    };
    for (std::size_t smaller = 1; smaller < rivals.size(); ++smaller) {
        for (std::size_t larger = 0; larger < smaller; ++larger) {
            offer(*rivals[larger], *rivals[smaller]);
            offer(*rivals[smaller], *rivals[larger]);
        }
    }
    return edges;
}

} // namespace

std::vector<PeakEdge> edgesThatLowerPeak(const BufferIndex& buffers, const Topology& topology, const MemoryPlan& plan) {
    std::size_t tries = std::max<std::size_t>(maxNodesVisited / topology.size(), 2);
    std::vector<PeakEdge> edges;
    std::size_t useful = 0;
    Bytes lowest = plan.peak;
    for (Topology current = topology; tries > 0 && edges.size() < maxEdges;) {
        std::vector<PeakEdge> candidates = candidateEdges(current, plan, findMemoryPeak(buffers, current));
        candidates.resize(std::min(candidates.size(), tries));
        if (candidates.empty()) {
            break;
        }
        tries -= candidates.size();
        for (PeakEdge& candidate : candidates) {
            candidate.peak = graphMemoryPeak(buffers, Topology(withEdge(current, candidate)));
        }
        // An edge that gains nothing is taken too, since two sets may tie for the peak.
        edges.push_back(*std::ranges::min_element(candidates, {}, &PeakEdge::peak));
        current = Topology(withEdge(current, edges.back()));
        if (edges.back().peak < lowest) {
            lowest = edges.back().peak;
            useful = edges.size();
        }
    }
    edges.resize(useful);
    return edges;
}

} // namespace heddle
