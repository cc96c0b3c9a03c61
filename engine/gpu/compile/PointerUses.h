#pragma once

#include "engine/gpu/compile/Tokens.h"
#include "engine/model/KernelFacts.h"

#include <set>

namespace heddle::cuda {

struct KernelBody {
    Tokens tokens;
    /// The extern __shared__ arrays of its module.
    std::set<std::string_view> dynamicShared;
    /// Every word of the functions that it calls.
    std::set<std::string_view> inCallees;
};

/// Fills in the `uses` of the kernel's parameters and variables, whose types and layouts must be known. It follows each
/// address through the registers, whatever the order of the instructions. One that is stored, passed to a function or
/// mixed with another gets none.
void followPointers(KernelFacts& kernel, const KernelBody& body);

} // namespace heddle::cuda
