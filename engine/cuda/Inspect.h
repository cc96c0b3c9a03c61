#pragma once

#include "engine/graph/KernelFacts.h"

namespace heddle::cuda {

/// Compiles for Hopper, whatever GPU there is, so that a document's facts are the same on every machine.
SourceFacts inspectSource(const std::string& source);

} // namespace heddle::cuda
