#pragma once

#include "engine/gpu/replay/ProbedLaunch.h"

namespace heddle::cuda {

/// The first node that wrote a NaN or an infinity which its tensors did not hold before. `seen` is of a serial launch.
DebugAnswer firstNanIn(const Revision& revision, std::span<const ProbedLaunch::Seen> seen);

} // namespace heddle::cuda
