#pragma once

#include "engine/formats/dot/DotGraph.h"
#include "engine/trace/Trace.h"

namespace heddle::importing {

/// The graphs that cudaGraphDebugDotPrint or hipGraphDebugDotPrint wrote, not yet sealed. A passage that is cut short
/// or no CUDA graph is a warning beside a good one, and else a FileError.
Trace readDumps(const std::vector<DotPassage>& passages, const std::string& fileName);

} // namespace heddle::importing
