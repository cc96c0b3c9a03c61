#pragma once

#include "engine/formats/codegen/PythonOperations.h"

namespace heddle::exporting {

struct PythonNodes {
    /// A NumPy type for each struct that a kernel takes.
    std::string layouts;
    /// Those that add every node to `graph`, indented once.
    std::string statements;
};

PythonNodes pythonNodes(const Outline& outline);
/// The same statements, for a listing.
std::vector<ListedRange> listPythonNodes(const Outline& outline, Lines& lines);

} // namespace heddle::exporting
