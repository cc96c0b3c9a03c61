#pragma once

#include "engine/gpu/compile/Nvrtc.h"
#include "engine/gpu/driver/Gpu.h"

#include <map>

namespace heddle::cuda {

/// Code that is loaded on the GPU.
class Module {
public:
    /// Throws Error with the first diagnostic if the source does not compile.
    Module(const Gpu& gpu, Code code, std::string prelude);
    /// PTX, a cubin or a fatbin.
    Module(const Gpu& gpu, const LinkedFile& binary);

    /// The first call for a symbol lets its kernel use all of the shared memory and the largest clusters that the GPU
    /// allows.
    CUfunction function(const std::string& symbol);
    /// Throws Error unless the loaded kernel takes these parameters, since facts come from a file.
    CUfunction function(const KernelFacts& kernel);
    bool takes(const KernelFacts& kernel);
    /// Throws Error if it is smaller than `least`.
    CUdeviceptr variable(const char* name, Bytes least = {}) const;

private:
    void load(const std::string& image, std::string_view what);
    std::vector<Bytes> parameterSizes(const std::string& symbol, std::size_t expected);

    const Gpu& m_gpu;
    Owned<CUmodule> m_module;
    std::map<std::string, CUfunction> m_functions;
    std::map<std::string, std::size_t> m_parameterCounts;
    std::map<std::string, std::vector<Bytes>> m_parameterSizes;
};

} // namespace heddle::cuda
