#pragma once

#include "engine/analysis/RunAnalysis.h"
#include "engine/predict/NodePairs.h"
#include "engine/trace/Trace.h"

#include <map>

namespace heddle {

/// A node of either run, or of both, with its medians. A side is empty where the node is missing or left no span.
struct NodeComparison {
    struct Side {
        NodeIndex node = 0;
        Nanoseconds duration{};
        Nanoseconds added{};
    };

    std::optional<Side> before;
    std::optional<Side> after;
    bool withinSpread = false;

    /// The change in the node's non-overlapped time. Negative if the node became faster.
    Nanoseconds difference() const { return after.value_or(Side{}).added - before.value_or(Side{}).added; }
};

/// Nothing unless both are known.
std::optional<BaselineDifference> differenceOf(std::optional<Spread> before, std::optional<Spread> after);
/// Whether either median lies between the other's 5th and 95th percentiles.
bool areWithinSpread(const Spread& before, const Spread& after);

struct RunComparison {
    /// As `areRelated` says, or because users designed both.
    bool isRelated = true;
    /// Of the traced launches. Nothing unless both runs have some, and are related.
    std::optional<BaselineDifference> launch;
    /// With the largest difference first.
    std::vector<NodeComparison> nodes;
};

/// Pairs nodes with `pairNodes`, so that one inserted node does not shift the rest.
RunComparison compareRuns(const Run& before, const RunAnalysis& beforeAnalysis, const Run& after,
                          const RunAnalysis& afterAnalysis);

/// For two programs' graphs: by source if both are named by their code, and otherwise by kernel.
PairingRules rulesForPairing(const Trace& before, Ref<ObservedGraph> old, const Trace& after, Ref<ObservedGraph> now);

/// Whether a quarter of the larger graph's nodes, or more, have their like in the other.
bool areRelated(const Topology& before, const Topology& after);

/// Finds the graph of a trace to compare with: a traced one if there is any, with the most kernels and launch sizes in
/// common and, of those, the same name. It refers to the trace, which must outlive it.
class Counterparts {
public:
    explicit Counterparts(const Trace& trace);

    /// None if the trace has no graphs. O(nodes log nodes) if it has the same graph traced, and else O(all its nodes).
    Ref<ObservedGraph> of(const Topology& topology) const;

    /// Sorted signatures of a graph's nodes, without and with their launch sizes.
    struct Content {
        std::vector<std::uint64_t> work;
        std::vector<std::uint64_t> sized;

        auto operator<=>(const Content&) const = default;
    };

private:
    const Trace& m_trace;
    std::vector<std::size_t> m_traced;
    std::map<Content, std::vector<Ref<ObservedGraph>>> m_graphs;
};

} // namespace heddle
