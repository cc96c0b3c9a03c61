#pragma once

#include "engine/trace/Trace.h"

namespace heddle {

/// Adds a graph of a document to the trace. That of a snapshot brings its nodes' stacks and its kernels' names.
Ref<ObservedGraph> addDesignedGraph(Trace& trace, const Document& document, const Topology& topology);

/// Turns each call into a child node that holds what it was captured as. Throws Error if the two do not fit.
Graph withCaptured(Graph graph, std::span<const CapturedNode> captured);

} // namespace heddle
