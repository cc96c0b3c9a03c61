#pragma once

#include "engine/model/KernelFacts.h"

namespace heddle::cuda {

/// Each entry's symbol, parameter sizes, limits and shared memory, and whether it or anything that it calls waits or
/// triggers. PTX has no names or types for parameters.
std::vector<KernelFacts> kernelsInPtx(std::string_view ptx);

/// The module's __device__ and __constant__ variables.
std::vector<Variable> variablesInPtx(std::string_view ptx);
/// For kernels of this module, once their parameters' types are known: see PointerUses.h.
void findPointerUses(std::vector<KernelFacts>& kernels, std::string_view ptx);

} // namespace heddle::cuda
