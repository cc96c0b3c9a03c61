#pragma once

#include "engine/trace/Trace.h"

namespace heddle {

/// A document with the nodes and edges of a program's graph. Each kernel is an empty one of its name in the source,
/// which takes the buffers that the node is known to point into. Memory that is not known gets a buffer of its own.
Document editableCopyOf(const Trace& trace, Ref<ObservedGraph> graph);

} // namespace heddle
