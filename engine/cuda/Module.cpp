#include "engine/cuda/Module.h"

#include <algorithm>

namespace heddle::cuda {

Module::Module(const Gpu& gpu, Code code, std::string prelude) : m_gpu(gpu) {
    const CompileOutput output = compileWithNvrtc({std::move(code), std::move(prelude), gpu.info().capability});
    if (!output.succeeded) {
        const Diagnostic& first = *std::ranges::find(output.diagnostics, Severity::Error, &Diagnostic::severity);
        throw Error(fmt::format("The code does not compile for the {}. Line {} of {}: {}", gpu.info().name, first.line,
                                first.file.empty() ? "the source" : first.file, first.message));
    }
    load(output.cubin.empty() ? output.ptx : output.cubin, "The code");
}

Module::Module(const Gpu& gpu, const LinkedFile& binary) : m_gpu(gpu) {
    load(*binary.contents, binary.path);
}

void Module::load(const std::string& image, std::string_view what) {
    CUmodule module = nullptr;
    if (const CUresult result = CU_RAW(cuModuleLoadData)(&module, image.c_str()); result != CUDA_SUCCESS) {
        throw Error(fmt::format("{} does not load on the {}, which is sm_{}: {}", what, m_gpu.info().name,
                                m_gpu.info().capability, DriverError(result, "cuModuleLoadData").what()));
    }
    m_module.reset(module);
}

CUfunction Module::function(const std::string& symbol) {
    if (const auto known = m_functions.find(symbol); known != m_functions.end()) {
        return known->second;
    }
    CUfunction found = nullptr;
    CU(cuModuleGetFunction, &found, m_module.get(), symbol.c_str());
    int fixed = 0;
    CU(cuFuncGetAttribute, &fixed, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, found);
    CU(cuFuncSetAttribute, found, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
       m_gpu.attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN) - fixed);
    return m_functions[symbol] = found;
}

CUfunction Module::function(const KernelFacts& kernel) {
    CUfunction found = function(kernel.symbol);
    for (std::size_t index = 0; index <= kernel.parameters.size(); ++index) {
        std::size_t offset = 0;
        std::size_t size = 0;
        const bool exists = CU_RAW(cuFuncGetParamInfo)(found, index, &offset, &size) == CUDA_SUCCESS;
        if (exists != (index < kernel.parameters.size()) || (exists && size != kernel.parameters[index].size.value)) {
            throw Error(
                fmt::format("The parameters of {} are not those that the document lists under \"facts\". Delete "
                            "that section, and Heddle writes it again.",
                            kernel.name.text));
        }
    }
    return found;
}

CUdeviceptr Module::variable(const char* name) const {
    CUdeviceptr address = 0;
    CU(cuModuleGetGlobal, &address, nullptr, m_module.get(), name);
    return address;
}

} // namespace heddle::cuda
