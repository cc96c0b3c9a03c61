#include "engine/cuda/Inspect.h"

#include "engine/base/Hash.h"
#include "engine/cuda/Nvrtc.h"
#include "engine/cuda/Ptx.h"
#include "engine/cuda/Signature.h"

#include <fmt/format.h>

namespace heddle::cuda {
namespace {

bool isMangled(const KernelFacts& kernel) {
    return kernel.symbol.starts_with("_Z");
}

void applyTypes(KernelFacts& kernel, const Signature& signature) {
    for (std::size_t index = 0; index < kernel.parameters.size(); ++index) {
        const bool known = signature.parameterTypes.size() == kernel.parameters.size();
        kernel.parameters[index].type = known ? signature.parameterTypes[index] : "unknown";
    }
}

/// An extern "C" symbol holds no types, so the compiler is asked to mangle them into a variable's name.
void findTypes(std::vector<KernelFacts>& kernels, const std::string& source) {
    CompileJob job{source, "template <class F> __device__ int heddleSignature;"};
    for (const KernelFacts& kernel : kernels) {
        if (!isMangled(kernel)) {
            job.nameExpressions.push_back(fmt::format("&heddleSignature<decltype({})>", kernel.symbol));
        }
    }
    const auto lowered = job.nameExpressions.empty() ? std::vector<std::string>() : compileWithNvrtc(job).loweredNames;
    auto next = lowered.begin();
    for (KernelFacts& kernel : kernels) {
        const bool ownSymbol = isMangled(kernel) || next == lowered.end();
        const Signature signature = demangleSignature(ownSymbol ? kernel.symbol : *next++);
        kernel.name = FunctionName(ownSymbol ? signature.name : kernel.symbol);
        applyTypes(kernel, signature);
    }
}

void findNames(KernelFacts& kernel, const std::vector<KernelDeclaration>& declarations) {
    std::string_view bare = std::string_view(kernel.name.text).substr(0, kernel.name.text.find('<'));
    bare.remove_prefix(bare.find_last_of(':') + 1);
    for (const KernelDeclaration& declaration : declarations) {
        if (declaration.name == bare &&
            (kernel.parameters.empty() || declaration.parameterNames.size() == kernel.parameters.size())) {
            kernel.line = declaration.line;
            for (std::size_t index = 0; index < kernel.parameters.size(); ++index) {
                kernel.parameters[index].name = declaration.parameterNames[index];
            }
            return;
        }
    }
}

/// Overloads share a name, so each takes its parameter types into it.
void tellOverloadsApart(std::vector<KernelFacts>& kernels) {
    std::map<FunctionName, int> uses;
    for (const KernelFacts& kernel : kernels) {
        ++uses[kernel.name];
    }
    for (KernelFacts& kernel : kernels) {
        if (uses[kernel.name] > 1) {
            kernel.name.text += fmt::format("({})", fmt::join(demangleSignature(kernel.symbol).parameterTypes, ", "));
        }
    }
}

} // namespace

SourceFacts inspectSource(const std::string& source) {
    CompileOutput output = compileWithNvrtc({source});
    SourceFacts facts{stableHash(source), kernelsInPtx(output.ptx), std::move(output.diagnostics)};
    findTypes(facts.kernels, source);
    const std::vector<KernelDeclaration> declarations = declaredKernels(source);
    for (KernelFacts& kernel : facts.kernels) {
        findNames(kernel, declarations);
    }
    tellOverloadsApart(facts.kernels);
    std::ranges::stable_sort(facts.kernels, {}, &KernelFacts::line);
    return facts;
}

} // namespace heddle::cuda
