#pragma once

#include "engine/trace/Trace.h"

namespace heddle {

/// As exportDot for a document, with short kernel names and the times of the graph's launches.
std::string exportDot(const TracePointer& trace, Ref<ObservedGraph> graph);

} // namespace heddle
