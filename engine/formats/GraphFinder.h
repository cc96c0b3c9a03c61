#pragma once

#include "engine/formats/SpanPairing.h"
#include "engine/trace/Trace.h"

#include <map>

namespace heddle::importing {

/// How many spans of each likeness a launch has, outside bodies.
using LikenessCounts = std::map<Likeness, std::size_t>;

struct GraphFit {
    Ref<ObservedGraph> graph;
    /// Whether another graph fits as well.
    bool hasRival = false;
};

/// Finds the dump's graph that a launch ran: the one in which the largest share of spans and nodes find a partner, if
/// that is over half. It tries the graphs that have the launch's rarest work first, and stops once no other could do
/// better, so the cost of a launch seldom depends on how many graphs there are.
class GraphFinder {
public:
    /// In the order of Trace::graphs, and before any `find`.
    void add(PairingGraph graph);
    const PairingGraph& operator[](Ref<ObservedGraph> graph) const { return m_graphs[graph.index]; }
    GraphFit find(const LikenessCounts& counts);

private:
    GraphFit search(const LikenessCounts& counts) const;
    std::span<const std::uint32_t> graphsWith(Likeness likeness) const;

    std::vector<PairingGraph> m_graphs;
    std::unordered_map<Likeness, std::vector<std::uint32_t>> m_graphsWith;
    std::map<LikenessCounts, GraphFit> m_known;
};

} // namespace heddle::importing
