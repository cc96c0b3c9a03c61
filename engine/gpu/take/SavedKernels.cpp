#include "engine/gpu/take/SavedKernels.h"

#include "engine/base/Error.h"
#include "engine/base/Files.h"
#include "engine/gpu/compile/Binary.h"
#include "engine/gpu/compile/Signature.h"
#include "engine/model/Edits.h"

#include <ranges>

namespace heddle::take {

namespace {

/// As the program passed them, with the types that the symbol tells.
std::vector<Parameter> parametersOf(const std::string& symbol, const std::vector<std::string>& arguments) {
    constexpr std::size_t longestType = 80;
    const std::vector<std::string> types = cuda::demangleSignature(symbol).parameterTypes;
    std::vector<Parameter> parameters;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        const std::string type = types.size() == arguments.size() ? types[index] : "";
        parameters.push_back({.type = type.size() <= longestType ? type : "struct", .size = {arguments[index].size()}});
    }
    return parameters;
}

} // namespace

void SavedKernels::readModules() {
    for (const std::filesystem::path& file : m_program.modules()) {
        LoadedModule& module = m_loaded.emplace_back(LoadedModule{file});
        try {
            const std::string cubin = readExactly(file);
            for (KernelFacts& kernel : cuda::kernelsWithWaits(cubin)) {
                module.kernels[kernel.symbol] = std::move(kernel);
            }
            module.setsConditions = cubin.find("cudaGraphSetConditional") != std::string::npos;
        } catch (const Error&) {
            // The nodes that need it are named as not replayed.
            module.kernels.clear();
        }
    }
}

// Kernels of one name differ in the modules of XLA and Triton, whose handles are known. In the modules that the
// runtime loads, they are instances of one template.
std::optional<std::size_t> SavedKernels::moduleOf(const std::string& symbol, const raw::KernelParams& params) {
    if (m_loaded.empty()) {
        readModules();
    }
    const auto has = [&](std::size_t module) {
        const auto kernel = m_loaded[module].kernels.find(symbol);
        return kernel != m_loaded[module].kernels.end() &&
               (!kernel->second.registers || !params.registers || *kernel->second.registers == *params.registers);
    };
    if (const auto known = m_program.moduleWithHandle(params.module);
        known && *known < m_loaded.size() && m_loaded[*known].kernels.contains(symbol)) {
        return known;
    }
    std::optional<std::size_t> any;
    for (std::size_t module = m_loaded.size(); module-- > 0;) {
        if (has(module)) {
            return module;
        }
        any = !any && m_loaded[module].kernels.contains(symbol) ? module : any;
    }
    return any;
}

std::string SavedKernels::save(std::size_t module, std::uint64_t handle) {
    std::string& name = m_files[{module, handle}];
    if (name.empty()) {
        name = fmt::format("module-{}.cubin", m_saved.size() + 1);
        const std::string cubin = readExactly(m_loaded[module].file);
        m_saved.push_back(m_writer.addModule(name, cubin));
        for (const std::string& symbol : handle != 0 ? cuda::variablesInCubin(cubin) : std::vector<std::string>()) {
            if (const auto range = m_program.variable(handle, symbol)) {
                m_variables.push_back({RegionKind::Variable, range->start, range->size, false, name, symbol});
            }
        }
    }
    return name;
}

const SavedKernels::Found* SavedKernels::find(const WorkName& name, const raw::KernelParams& params) {
    const std::string& symbol = name.symbol.empty() ? name.whole : name.symbol;
    const auto [entry, isNew] = m_found.try_emplace({params.module, symbol});
    if (const auto module = isNew ? moduleOf(symbol, params) : std::nullopt) {
        KernelFacts facts = m_loaded[*module].kernels.at(symbol);
        // A name with an angle bracket would be taken for a template to compile.
        facts.name.text = uniqueName(savedMark + name.brief.substr(0, name.brief.find('<')),
                                     [&](const std::string& text) { return m_names.contains(text); });
        m_names.insert(facts.name.text);
        facts.file = save(*module, params.module);
        facts.isPrecompiled = true;
        facts.staticSharedMemory = params.staticShared;
        facts.parameters = parametersOf(symbol, params.arguments.value());
        entry->second = {std::move(facts), m_loaded[*module].setsConditions};
    }
    return entry->second ? &*entry->second : nullptr;
}

std::vector<KernelFacts> SavedKernels::kernels() const {
    std::vector<KernelFacts> all;
    for (const std::optional<Found>& found : std::views::values(m_found)) {
        if (found) {
            all.push_back(found->facts);
        }
    }
    std::ranges::sort(all, {}, &KernelFacts::name);
    return all;
}

} // namespace heddle::take
