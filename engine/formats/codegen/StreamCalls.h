#pragma once

#include "engine/formats/codegen/Outline.h"
#include "engine/predict/Capture.h"

namespace heddle::exporting {

/// Writes the program's streams and events, and its calls from the start of the capture to the end. The outline and
/// the problems are those of its prediction.
std::vector<ListedRange> listStreamCalls(const Outline& outline, const StreamProgram& program,
                                         const std::vector<CaptureProblem>& problems, Lines& lines);

} // namespace heddle::exporting
