#pragma once

#include "engine/model/KernelFacts.h"

#include <string>
#include <vector>

namespace heddle::cuda {

struct Signature {
    /// With namespaces and template arguments.
    std::string name;
    /// With `const` in front: "const float*".
    std::vector<std::string> parameterTypes;
};

/// Of a mangled function, or of a variable template whose one argument is a function type.
Signature demangleSignature(const std::string& symbol);

struct KernelDeclaration {
    /// Without namespaces.
    std::string name;
    int line = 0;
    /// With their names, and whether they are __restrict__.
    std::vector<Parameter> parameters;
};

/// The `__global__` functions as the text spells them. The compiler reports neither their lines nor their parameters'
/// names; a kernel that a macro declares is missed, and goes without both.
std::vector<KernelDeclaration> declaredKernels(std::string_view source);

/// Adds each function of the host code that a call node can name. It reads the text alone, since host code is not
/// built until the user agrees.
void addHostFunctions(SourceFacts& facts, std::string_view hostCode);

} // namespace heddle::cuda
