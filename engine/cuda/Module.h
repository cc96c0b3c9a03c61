#pragma once

#include "engine/cuda/Gpu.h"
#include "engine/cuda/Nvrtc.h"

#include <map>

namespace heddle::cuda {

/// Source compiled for this GPU and loaded.
class Module {
public:
    /// Throws Error with the first diagnostic if the source does not compile.
    Module(const Gpu& gpu, std::string source, std::string prelude);

    /// The first call for a symbol lets its kernel use all of the shared memory that the GPU allows.
    CUfunction function(const std::string& symbol);
    /// Throws Error unless the loaded kernel takes these parameters, since facts come from a file.
    CUfunction function(const KernelFacts& kernel);
    CUdeviceptr variable(const char* name) const;

private:
    const Gpu& m_gpu;
    Owned<CUmodule> m_module;
    std::map<std::string, CUfunction> m_functions;
};

} // namespace heddle::cuda
