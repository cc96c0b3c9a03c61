#pragma once

#include "engine/trace/Run.h"

#include <span>

namespace heddle {

/// How long a graph that was never run might take, from first start to last end. Never a measurement.
struct OffScriptEstimate {
    Nanoseconds length{};
    /// The GPU whose node times it uses.
    std::string device;
    /// Nodes that were recorded only with other parameters, and are taken at that time.
    std::vector<NodeName> changed;
    /// Nodes that do work, were never recorded, and count as nothing.
    std::vector<NodeName> unknown;
};

/// Lays the node times of `runs` along the edges of the graph. Nothing if it has a cycle, or none of its nodes was
/// timed.
std::optional<OffScriptEstimate> estimateOffScript(const Document& document, const Graph& graph,
                                                   std::span<const RunPointer> runs);

} // namespace heddle
