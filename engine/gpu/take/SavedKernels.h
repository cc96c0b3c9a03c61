#pragma once

#include "engine/gpu/take/PausedProgram.h"
#include "engine/model/KernelFacts.h"
#include "engine/trace/Trace.h"
#include "engine/trace/records/Values.h"

#include <map>

namespace heddle::take {

/// Finds the machine code of a graph's kernels among the modules that the program has loaded, and saves it.
class SavedKernels {
public:
    struct Found {
        KernelFacts facts;
        /// Its module calls cudaGraphSetConditional.
        bool maySetConditions = false;
    };

    SavedKernels(PausedProgram& program, SnapshotWriter& writer) : m_program(program), m_writer(writer) {}

    /// Null if no module has it. `params` must have arguments.
    const Found* find(const WorkName& name, const raw::KernelParams& params);
    std::vector<KernelFacts> kernels() const;
    const std::vector<SavedModule>& modules() const { return m_saved; }
    /// Those of the saved modules, with no pages yet.
    const std::vector<MemoryRegion>& variables() const { return m_variables; }

private:
    struct LoadedModule {
        std::filesystem::path file;
        std::map<std::string, KernelFacts> kernels;
        bool setsConditions = false;
    };

    void readModules();
    std::optional<std::size_t> moduleOf(const std::string& symbol, const raw::KernelParams& params);
    std::string save(std::size_t module, std::uint64_t handle);

    PausedProgram& m_program;
    SnapshotWriter& m_writer;
    std::vector<LoadedModule> m_loaded;
    /// By the module's handle and the symbol.
    std::map<std::pair<std::uint64_t, std::string>, std::optional<Found>> m_found;
    std::set<std::string> m_names;
    /// Two modules with the same code have variables of their own, so this goes by handle too.
    std::map<std::pair<std::size_t, std::uint64_t>, std::string> m_files;
    std::vector<SavedModule> m_saved;
    std::vector<MemoryRegion> m_variables;
};

} // namespace heddle::take
