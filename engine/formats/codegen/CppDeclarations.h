#pragma once

#include "engine/formats/codegen/Outline.h"

namespace heddle::exporting {

/// What lets a source file launch the kernels of the linked sources without including those.
struct CppDeclarations {
    /// The linked headers that they need, and then the declarations.
    std::string text;
    /// It declares a template, whose host stub nvcc by default keeps within the file that instantiates it.
    bool hasTemplate = false;
};

inline constexpr std::string_view templateStubFlag = "-static-global-template-stub=false";

/// Throws Error, saying what to change, for each kernel, type or variable that no other file can reach.
CppDeclarations cppDeclarations(const Outline& outline);

} // namespace heddle::exporting
