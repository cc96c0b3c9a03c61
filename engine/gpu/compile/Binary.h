#pragma once

#include "engine/model/KernelFacts.h"

namespace heddle::cuda {

/// Each kernel's symbol, parameter sizes, registers and limits. Needs no GPU. Throws Error on damage.
std::vector<KernelFacts> kernelsInCubin(std::string_view cubin);

/// The same, and from their machine code, whether they wait.
std::vector<KernelFacts> kernelsWithWaits(std::string_view cubin);
/// The symbols of its __device__ and __constant__ variables, but for those that the loader fills with addresses.
std::vector<std::string> variablesInCubin(std::string_view cubin);
/// The same as kernelsInCubin for a cubin, a fatbin or PTX.
std::vector<KernelFacts> kernelsInBinary(std::string_view contents);

} // namespace heddle::cuda
