#pragma once

#include "engine/gpu/recorder/Api.h"
#include "engine/gpu/recorder/Spool.h"

#include <unordered_map>
#include <unordered_set>

namespace heddle::recorder {

/// Hands machine code to heddle-gpu, which reads in it whether the consumers of programmatic edges wait, and keeps it
/// in a snapshot. The driver shows a module only as it loads, before anyone knows which kernels will matter.
class Modules {
public:
    explicit Modules(Spool& spool) : m_spool(spool) {}

    void loaded(const CUpti_ModuleResourceData& module);
    /// CUPTI does not give a loaded module's handle, so that is taken from the call in which it was loaded.
    void returned(const DriverCall& call);
    /// That of its file. Nothing for a module that the runtime loaded.
    std::optional<std::uint32_t> numberOf(CUmodule module) const;
    void ask(const std::string& symbol);
    bool hasAsked() const { return m_hasAsked; }

private:
    Spool& m_spool;
    std::atomic_bool m_keeps = true;
    std::atomic_bool m_hasAsked = false;

    mutable std::mutex m_mutex;
    std::unordered_map<CUmodule, std::uint32_t> m_numbers;
    std::uint32_t m_kept = 0;
    std::size_t m_keptBytes = 0;
    std::unordered_set<std::size_t> m_asked;
};

} // namespace heddle::recorder
