#pragma once

#include "engine/formats/codegen/Outline.h"

namespace heddle::exporting {

/// Writes the program's streams and events, and its calls from the start of the capture to the end. The outline is
/// that of its predicted graph.
std::vector<ListedRange> listStreamCalls(const Outline& outline, const StreamProgram& program, Lines& lines);

} // namespace heddle::exporting
