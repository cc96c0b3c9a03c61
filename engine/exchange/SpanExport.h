#pragma once

#include "engine/exchange/OpenFile.h"

/// Measured spans for other tools, described in docs/importing.md. Both throw Error, with what to do instead, for
/// contents that have nothing to write.
namespace heddle {

/// Chrome's trace format, which Perfetto opens, with an arrow for each dependency. Heddle reads it back as a trace.
std::string exportTrace(const FileContents& contents);

/// A row for each span on the GPU, or for each node of a dump. No cell can be taken for a formula.
std::string exportCsv(const FileContents& contents);

} // namespace heddle
