#include "engine/gpu/recorder/Modules.h"

#include "engine/gpu/recorder/Nvtx.h"
#include "engine/trace/records/Protocol.h"

#include <cstdio>

namespace heddle::recorder {

namespace {

/// The number of the module that this thread's open call has loaded.
thread_local std::optional<std::uint32_t> justLoaded;

CUmodule moduleOf(const DriverCall& call) {
    switch (call.succeeded() ? call.id : 0) {
    case CALL_ID(cuModuleLoad):
    case CALL_ID(cuModuleLoadData):
    case CALL_ID(cuModuleLoadDataEx):
    case CALL_ID(cuModuleLoadFatBinary):
    case CALL_ID(cuLibraryGetModule):
        return *call.as<cuModuleLoadData_params>().module;
    case CALL_ID(cuModuleGetFunction):
        return call.as<cuModuleGetFunction_params>().hmod;
    default:
        return nullptr;
    }
}

} // namespace

void Modules::returned(const DriverCall& call) {
    if (const auto number = std::exchange(justLoaded, std::nullopt); number && moduleOf(call) != nullptr) {
        const std::scoped_lock lock(m_mutex);
        m_numbers[moduleOf(call)] = *number;
    }
}

std::optional<std::uint32_t> Modules::numberOf(CUmodule module) const {
    const std::scoped_lock lock(m_mutex);
    const auto found = m_numbers.find(module);
    return found != m_numbers.end() ? std::optional(found->second) : std::nullopt;
}

void Modules::loaded(const CUpti_ModuleResourceData& module) {
    constexpr std::size_t maxBytes = std::size_t{1} << 30U;
    const std::scoped_lock lock(m_mutex);
    if (!m_keeps || module.pCubin == nullptr || m_keptBytes + module.cubinSize > maxBytes) {
        return;
    }
    const OwnRange range("Heddle: saving a module");
    const std::string partial = m_spool.stem() + ".partial";
    if (appendToFile(partial, {module.pCubin, module.cubinSize}) &&
        std::rename(partial.c_str(), moduleFile(m_spool.stem(), m_kept).c_str()) == 0) {
        justLoaded = m_kept++;
        m_keptBytes += module.cubinSize;
    } else {
        // Stop keeping modules, to leave the disk space for records.
        std::remove(partial.c_str());
        m_keeps = false;
    }
}

void Modules::ask(const std::string& symbol) {
    const std::scoped_lock lock(m_mutex);
    if (!symbol.empty() && m_asked.insert(std::hash<std::string>()(symbol)).second) {
        m_hasAsked = true;
        appendToFile(m_spool.stem() + wantedSuffix, symbol + '\n');
    }
}

} // namespace heddle::recorder
