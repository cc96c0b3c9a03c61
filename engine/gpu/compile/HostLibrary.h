#pragma once

#include "engine/model/Code.h"
#include "engine/model/KernelFacts.h"

#include <filesystem>

namespace heddle::cuda {

/// Builds the host code with nvcc, into a shared library in `folder`, and returns its path. For each of `functions` the
/// library has a HostEntry, named by `entryOf`. Throws Error with what nvcc or the linker said.
std::filesystem::path buildHostLibrary(const Code& code, std::span<const KernelFacts> functions, int capability,
                                       const std::filesystem::path& folder);

/// Takes a stream, and a pointer to each argument. Returns null, or why the call failed.
using HostEntry = const char*(void* stream, void** arguments);
inline std::string entryOf(const KernelFacts& function) {
    return "heddleCall_" + function.symbol;
}

} // namespace heddle::cuda
