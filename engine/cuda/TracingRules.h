#pragma once

#include "engine/cuda/Gpu.h"
#include "engine/graph/Topology.h"

namespace heddle::cuda {

/// CUPTI can make a conditional inside another fault. It does so least often if the executable is instantiated and
/// first launched while tracing.
bool mustTraceFirstLaunch(const Gpu& gpu, const Topology& topology);

} // namespace heddle::cuda
