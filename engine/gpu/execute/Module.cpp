#include "engine/gpu/execute/Module.h"

#include "engine/gpu/compile/Binary.h"

#include <algorithm>

namespace heddle::cuda {
namespace {

std::map<std::string, std::size_t> parameterCountsIn(std::string_view image) try {
    std::map<std::string, std::size_t> counts;
    for (const KernelFacts& kernel : kernelsInBinary(image)) {
        counts[kernel.symbol] = kernel.parameters.size();
    }
    return counts;
} catch (const Error&) {
    return {};
}

} // namespace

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
    m_parameterCounts = parameterCountsIn(image);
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
    if (m_gpu.info().capability >= 90) {
        CU(cuFuncSetAttribute, found, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1);
    }
    return m_functions[symbol] = found;
}

/// The driver reveals a kernel's parameter count only by refusing the next index, which compute-sanitizer reports as an
/// error. So the driver is asked only where the image does not confirm the expected count.
std::vector<Bytes> Module::parameterSizes(const std::string& symbol, std::size_t expected) {
    const auto count = m_parameterCounts.find(symbol);
    const bool confirmed = count != m_parameterCounts.end() && count->second == expected;
    std::vector<Bytes> sizes;
    for (std::size_t offset = 0, size = 0;
         (!confirmed || sizes.size() < expected) &&
         CU_RAW(cuFuncGetParamInfo)(function(symbol), sizes.size(), &offset, &size) == CUDA_SUCCESS;) {
        sizes.push_back({size});
    }
    return sizes;
}

bool Module::takes(const KernelFacts& kernel) {
    auto sizes = m_parameterSizes.find(kernel.symbol);
    if (sizes == m_parameterSizes.end()) {
        sizes = m_parameterSizes.emplace(kernel.symbol, parameterSizes(kernel.symbol, kernel.parameters.size())).first;
    }
    return std::ranges::equal(sizes->second, kernel.parameters, {}, {}, &Parameter::size);
}

CUfunction Module::function(const KernelFacts& kernel) {
    if (!takes(kernel)) {
        throw Error(fmt::format("The parameters of {} are not those that the document lists under \"facts\". Delete "
                                "that section, and Heddle writes it again.",
                                kernel.name.text));
    }
    return function(kernel.symbol);
}

CUdeviceptr Module::variable(const char* name, Bytes least) const {
    CUdeviceptr address = 0;
    Bytes size;
    CU(cuModuleGetGlobal, &address, &size.value, m_module.get(), name);
    return size >= least ? address : throw Error(fmt::format("the variable {} has only {}", name, formatBytes(size)));
}

} // namespace heddle::cuda
