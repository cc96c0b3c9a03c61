#pragma once

#include "engine/trace/Trace.h"

namespace heddle {

/// Adds a graph of a document to the trace. That of a snapshot brings its nodes' stacks and its kernels' names.
Ref<ObservedGraph> addDesignedGraph(Trace& trace, const Document& document, const Topology& topology);

} // namespace heddle
