#pragma once

#include "engine/recorder/Spool.h"

/// NVTX ranges. They are followed from the program's first one, which may come before it starts CUDA.
namespace heddle::recorder {

/// The names of the calling thread's pushed ranges, outermost first.
std::vector<raw::TextId> openRanges(Spool& spool);

} // namespace heddle::recorder
