#pragma once

#include "engine/analysis/RunAnalysis.h"
#include "engine/trace/Trace.h"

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

/// Whether either median lies between the other's 5th and 95th percentiles.
bool areWithinSpread(const Spread& before, const Spread& after);

struct RunComparison {
    /// Of the traced launches. Nothing unless both runs have some.
    std::optional<BaselineDifference> launch;
    /// With the largest difference first.
    std::vector<NodeComparison> nodes;
};

/// Pairs nodes with `pairNodes`, so that one inserted node does not shift the rest.
RunComparison compareRuns(const Run& before, const RunAnalysis& beforeAnalysis, const Run& after,
                          const RunAnalysis& afterAnalysis);

/// The graph of `other` to compare with: a traced one if there is any, with the most kernels in common and, of those,
/// the same name.
Ref<ObservedGraph> counterpartOf(const Topology& topology, const Trace& other);

} // namespace heddle
