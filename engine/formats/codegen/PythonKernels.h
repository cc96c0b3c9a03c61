#pragma once

#include "engine/formats/codegen/Outline.h"

namespace heddle::exporting {

/// An expression for a path of the document's.
std::string pythonPath(const Outline& outline, const std::string& path);
/// SOURCE, and STAND_INS if the source includes anything.
std::string pythonSource(const Outline& outline);
/// The class Kernels, and the function that compiles SOURCE for it. Empty for a graph with no kernel.
std::string pythonKernels(const Outline& outline);

} // namespace heddle::exporting
