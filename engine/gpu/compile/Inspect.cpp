#include "engine/gpu/compile/Inspect.h"

#include "engine/base/Error.h"
#include "engine/gpu/compile/Binary.h"
#include "engine/gpu/compile/Nvrtc.h"
#include "engine/gpu/compile/Ptx.h"
#include "engine/gpu/compile/Signature.h"
#include "engine/gpu/compile/StructLayout.h"
#include "engine/model/TensorMap.h"

#include <algorithm>

namespace heddle::cuda {
namespace {

bool isMangled(const KernelFacts& kernel) {
    return kernel.symbol.starts_with("_Z");
}

void applySignature(KernelFacts& kernel, const std::string& mangled) {
    const Signature signature = demangleSignature(mangled);
    if (mangled == kernel.symbol) {
        kernel.name = FunctionName(signature.name);
    }
    for (std::size_t index = 0;
         signature.parameterTypes.size() == kernel.parameters.size() && index < kernel.parameters.size(); ++index) {
        kernel.parameters[index].type = signature.parameterTypes[index];
    }
}

/// A symbol holds no types if it is extern "C", and unresolved ones if it is a template's. So the compiler is asked to
/// mangle the function's type into the name of a variable.
void findTypes(std::vector<KernelFacts>& kernels, const Code& code, const std::vector<std::string>& instanceSymbols) {
    CompileJob job{code, "template <class F> __device__ int heddleSignature;"};
    std::vector<std::pair<KernelFacts*, FunctionName>> asked;
    for (KernelFacts& kernel : kernels) {
        applySignature(kernel, kernel.symbol);
        const auto instance = std::ranges::find(instanceSymbols, kernel.symbol);
        if (!isMangled(kernel) || instance != instanceSymbols.end()) {
            asked.emplace_back(&kernel,
                               isMangled(kernel) ? code.instances[instance - instanceSymbols.begin()] : kernel.name);
            job.nameExpressions.push_back(fmt::format("&heddleSignature<decltype({})>", asked.back().second.text));
        }
    }
    job.code.instances.clear();
    const auto lowered = asked.empty() ? std::vector<std::string>() : compileWithNvrtc(job).loweredNames;
    for (std::size_t index = 0; index < lowered.size(); ++index) {
        applySignature(*asked[index].first, lowered[index]);
    }
}

void findNames(std::vector<KernelFacts>& kernels, const std::string& path, std::string_view text) {
    for (const KernelDeclaration& declaration : declaredKernels(text)) {
        for (KernelFacts& kernel : kernels) {
            std::string_view bare = std::string_view(kernel.name.text).substr(0, kernel.name.text.find('<'));
            bare.remove_prefix(bare.find_last_of(':') + 1);
            if (kernel.line != 0 || declaration.name != bare ||
                (!kernel.parameters.empty() && declaration.parameters.size() != kernel.parameters.size())) {
                continue;
            }
            kernel.file = path;
            kernel.line = declaration.line;
            for (std::size_t index = 0; index < kernel.parameters.size(); ++index) {
                kernel.parameters[index].name = declaration.parameters[index].name;
                kernel.parameters[index].isRestrict = declaration.parameters[index].isRestrict;
            }
        }
    }
}

void findRegisters(std::vector<KernelFacts>& kernels, const std::string& cubin) {
    for (const KernelFacts& compiled : cubin.empty() ? std::vector<KernelFacts>() : kernelsInCubin(cubin)) {
        if (const auto kernel = std::ranges::find(kernels, compiled.symbol, &KernelFacts::symbol);
            kernel != kernels.end()) {
            kernel->registers = compiled.registers;
        }
    }
}

void findLayouts(std::vector<KernelFacts>& kernels, const Code& code) {
    const auto takesStruct = [](const KernelFacts& kernel) {
        return std::ranges::any_of(kernel.parameters, [](const Parameter& parameter) {
            return std::holds_alternative<OpaqueParameter>(shapeOf(parameter)) && !isTensorMap(parameter);
        });
    };
    if (std::ranges::any_of(kernels, takesStruct)) {
        if (const std::string cubin = compileWithNvrtc({.code = code, .debug = true}).cubin; !cubin.empty()) {
            applyStructLayouts(kernels, cubin);
        }
    }
}

void describeTensorMaps(KernelFacts& kernel) {
    for (Parameter& parameter : kernel.parameters) {
        if (isTensorMap(parameter)) {
            parameter.members = tensorMapMembers();
        }
    }
}

/// An instance goes by the name that the document gives it, however the compiler would spell that.
void nameInstances(std::vector<KernelFacts>& kernels, const Code& code, const std::vector<std::string>& symbols) {
    std::vector<KernelFacts> named;
    for (std::size_t index = 0; index < symbols.size(); ++index) {
        if (const auto kernel = std::ranges::find(kernels, symbols[index], &KernelFacts::symbol);
            kernel != kernels.end()) {
            named.emplace_back(*kernel).name = code.instances[index];
        }
    }
    std::erase_if(kernels, [&](const KernelFacts& kernel) { return std::ranges::count(symbols, kernel.symbol) > 0; });
    kernels.insert(kernels.end(), named.begin(), named.end());
}

void addCompiled(SourceFacts& facts, const Code& code) {
    CompileOutput output = compileWithNvrtc({code});
    facts.diagnostics.insert(facts.diagnostics.end(), output.diagnostics.begin(), output.diagnostics.end());
    facts.requestedFiles = std::move(output.requestedFiles);
    const PtxModule module(output.ptx);
    std::vector<KernelFacts> kernels = module.kernels();
    findRegisters(kernels, output.cubin);
    findTypes(kernels, code, output.loweredNames);
    findLayouts(kernels, code);
    for (KernelFacts& kernel : kernels) {
        describeTensorMaps(kernel);
        module.findPointerUses(kernel);
    }
    facts.variables = module.variables();
    findNames(kernels, {}, code.source);
    for (const LinkedFile& file : code.files) {
        findNames(kernels, file.path, file.role == FileRole::Binary ? std::string_view() : *file.contents);
    }
    nameInstances(kernels, code, output.loweredNames);
    facts.kernels.insert(facts.kernels.end(), kernels.begin(), kernels.end());
}

void addPrecompiled(SourceFacts& facts, const LinkedFile& file) {
    try {
        for (KernelFacts& kernel : kernelsInBinary(*file.contents)) {
            applySignature(kernel, kernel.symbol);
            describeTensorMaps(kernel);
            kernel.file = file.path;
            kernel.isPrecompiled = true;
            facts.kernels.push_back(std::move(kernel));
        }
    } catch (const Error& error) {
        facts.diagnostics.push_back(
            {Severity::Error, 0, fmt::format("{} cannot be used: {}", file.path, error.what()), file.path});
    }
}

/// Adds `suffix` to each name that several kernels have.
void tellApart(std::vector<KernelFacts>& kernels, const std::function<std::string(const KernelFacts&)>& suffix) {
    std::map<FunctionName, int> uses;
    for (const KernelFacts& kernel : kernels) {
        ++uses[kernel.name];
    }
    for (KernelFacts& kernel : kernels) {
        kernel.name.text += uses[kernel.name] > 1 ? suffix(kernel) : "";
    }
}

} // namespace

Code withoutInstancesIn(Code code, const SourceFacts& facts) {
    std::erase_if(code.instances, [&](const FunctionName& name) {
        const KernelFacts* kernel = facts.find(name);
        return kernel != nullptr && kernel->isPrecompiled;
    });
    return code;
}

SourceFacts inspectCode(const Code& code) {
    SourceFacts facts{.sourceHash = hashOfCode(code.source, code.settings, code.files), .instances = code.instances};
    for (const LinkedFile& file : code.files) {
        if (file.role == FileRole::Binary) {
            addPrecompiled(facts, file);
        }
    }
    if (!code.source.empty() || std::ranges::count(code.files, FileRole::Source, &LinkedFile::role) > 0) {
        addCompiled(facts, withoutInstancesIn(code, facts));
    }
    addHostFunctions(facts, code.settings.hostCode());
    if (!facts.compiled()) {
        facts.kernels.clear();
    }
    tellApart(facts.kernels,
              [](const KernelFacts& kernel) { return kernel.isPrecompiled ? " in " + kernel.file : ""; });
    tellApart(facts.kernels, [](const KernelFacts& kernel) {
        return fmt::format("({})", fmt::join(demangleSignature(kernel.symbol).parameterTypes, ", "));
    });
    std::ranges::stable_sort(facts.kernels, {},
                             [](const KernelFacts& kernel) { return std::tie(kernel.file, kernel.line); });
    return facts;
}

} // namespace heddle::cuda
