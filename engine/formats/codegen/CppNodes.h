#pragma once

#include "engine/formats/codegen/Outline.h"

namespace heddle::exporting {

std::string_view cppType(ElementType type);

/// The statements that add every node to `graph`, indented once.
std::string cppNodes(const Outline& outline);

} // namespace heddle::exporting
