#pragma once

#include "engine/formats/codegen/SourceText.h"

#include <span>
#include <string_view>

namespace heddle::exporting {

/// Enough of a reading of C++ to find a declaration. It is no compiler: it expands no macro, and follows no #if.

struct CppToken {
    /// A word or one other character, within the text that was read.
    std::string_view text;
    /// From 1.
    int line = 0;
};

/// Without comments, directives, strings and characters.
std::vector<CppToken> cppTokens(std::string_view code);

/// The structs, enumerations and aliases that the code defines, without their namespaces.
Words typesDefinedIn(std::span<const CppToken> tokens);
/// From the start of the declaration of the function of that name nearest to the line, to the end of its parameters.
/// Empty if there is none.
std::span<const CppToken> kernelDeclarationIn(std::span<const CppToken> tokens, std::string_view name, int line);
/// On one line, without the launch attributes, whose values may be macros of the file.
std::string declarationText(std::span<const CppToken> declaration);

} // namespace heddle::exporting
