#pragma once

#include "engine/cuda/Gpu.h"
#include "engine/graph/Topology.h"

/// Which executables CUPTI may see. A kernel fault that it causes costs the whole process, and would be blamed on the
/// user's code.
namespace heddle::cuda {

/// If not, tracing must be off whenever the executable is made, changed or launched. A few in a hundred traced
/// executables with a conditional inside another fault, so those are left to a helper, which can be started again.
bool isTracedHere(const Gpu& gpu, const Topology& topology);

/// A conditional that was instantiated while tracing can fault if its first launch is not traced.
bool mustTraceFirstLaunch(const Gpu& gpu, const Topology& topology);

} // namespace heddle::cuda
