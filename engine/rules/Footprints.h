#pragma once

#include "engine/rules/Subject.h"

namespace heddle {

/// `facts` may be null.
Footprint designedFootprint(const Node& node, const KernelFacts* facts, const BufferIndex& buffers);

/// Only what is certain. One allocation may hold many tensors, so of a kernel's pointer that is its first byte alone.
Footprint observedFootprint(const diagnosis::Evidence& evidence, Ref<ObservedGraph> graph, NodeIndex node);

} // namespace heddle
