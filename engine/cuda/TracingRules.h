#pragma once

#include "engine/cuda/Gpu.h"
#include "engine/graph/Topology.h"

/// With CUPTI loaded, a conditional inside another can fault by itself. It does so least often if its executable is
/// instantiated and first launched while tracing, and never in a process without CUPTI.
namespace heddle::cuda {

bool mustTraceFirstLaunch(const Gpu& gpu, const Topology& topology);

/// Whether a launch failure of this graph need not be the fault of its code.
bool canFailByCupti(const Gpu& gpu, const Topology& topology);

} // namespace heddle::cuda
