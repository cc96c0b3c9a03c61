#pragma once

#include "engine/gpu/recorder/Allocations.h"
#include "engine/gpu/recorder/CallTable.h"
#include "engine/gpu/recorder/Executables.h"

namespace heddle::recorder {

/// Takes CUPTI's callbacks, on the program's threads, and hands each call to the part that follows its area.
class Callbacks {
public:
    Callbacks(Spool& spool, Tracing& tracing) : m_spool(spool), m_tracing(tracing) {}

    /// Turns on the callbacks that it needs. Subscribe first.
    CUptiResult enable() { return enableCallbacks(m_calls); }
    void take(CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data) noexcept;

    /// Until then the driver may still be starting, and must not be called.
    bool hasContext() const { return m_firstContext != nullptr; }
    bool isCapturing() const { return m_captures.anyIsOpen(); }

private:
    void dispatch(CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data);
    void onResource(CUpti_CallbackId id, const CUpti_ResourceData& data);
    void onRuntimeCall(const CUpti_CallbackData& data);
    void entering(const KnownCall& known, const DriverCall& call);
    void returning(KnownCall& known, DriverCall& call);
    void returned(KnownCall& known, const DriverCall& call);
    void failed(KnownCall& known, const DriverCall& call);
    void describeDevices();

    Spool& m_spool;
    Tracing& m_tracing;
    Modules m_modules{m_spool};
    Graphs m_graphs{m_spool, m_modules};
    Executables m_executables{m_spool, m_graphs, m_modules, m_tracing};
    Captures m_captures{m_spool};
    Allocations m_allocations{m_spool, m_captures};
    CallTable m_calls;
    std::atomic<CUcontext> m_firstContext = nullptr;
    std::atomic_bool m_mayHavePeer = false;
};

} // namespace heddle::recorder
