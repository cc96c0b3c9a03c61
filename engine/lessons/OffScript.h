#pragma once

#include "engine/trace/Run.h"

#include <span>

namespace heddle {

/// How long a graph that was never run might take, as an untraced launch. Never a measurement.
struct OffScriptEstimate {
    Nanoseconds length{};
    /// The GPU whose node times it uses.
    std::string device;
    /// Nodes that were recorded only with other parameters, and are taken at that time.
    std::vector<NodeName> changed;
    /// Nodes that do work, were never recorded, and count as nothing.
    std::vector<NodeName> unknown;
};

/// Lays the node times of `runs` along the edges of the graph, and adds the difference that this makes to the launch
/// time of the most similar run. Nothing if the graph has a cycle, or none of its nodes was timed.
std::optional<OffScriptEstimate> estimateOffScript(const Document& document, const Graph& graph,
                                                   std::span<const RunPointer> runs);

} // namespace heddle
