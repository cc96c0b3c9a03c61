#pragma once

#include "engine/formats/chrome/TraceReader.h"

namespace heddle::importing {

/// Moves the dump's graphs into the trace, gives each launch the one that it fits best, and ties its spans to nodes.
/// Returns how many launches fitted one.
std::size_t joinDump(ChromeTrace& chrome, Trace dump);

} // namespace heddle::importing
