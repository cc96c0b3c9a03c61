#pragma once

#include "engine/formats/codegen/Outline.h"

namespace heddle::exporting {

/// nvcc and the document's options, without files or libraries.
Texts nvccCommand(const Outline& outline);
/// "-lcublas", if the graph has a call.
Texts libraryOptions(const Outline& outline);

/// The macros that come before any code of the user's.
std::string cppPrelude(const Outline& outline);
/// Empty unless the graph has a call. Heddle compiles it apart from the kernels, so it may use their names again.
/// Where its includes all come first, the rest therefore goes into `host` inside that namespace.
std::string cppHostCode(const Outline& outline, std::string_view space);
/// What precedes the name of one of its functions, in that namespace.
std::string hostCodeScope(const Outline& outline);

} // namespace heddle::exporting
