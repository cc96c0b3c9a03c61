#pragma once

#include "engine/gpu/recorder/Allocations.h"
#include "engine/gpu/recorder/CallTable.h"
#include "engine/gpu/recorder/Executables.h"
#include "engine/gpu/recorder/Tensors.h"

namespace heddle::recorder {

/// Takes CUPTI's callbacks, on the program's threads, and hands each call to the part that follows its area.
class Callbacks {
public:
    Callbacks(Spool& spool, Tracing& tracing, bool withSource)
        : m_spool(spool), m_tracing(tracing), m_stacks(spool, withSource) {}

    /// Turns on the callbacks that it needs. Subscribe first.
    CUptiResult enable() { return enableCallbacks(m_calls, m_stacks.isWanted()); }
    void take(CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data) noexcept;

    /// Until then the driver may still be starting, and must not be called.
    bool hasContext() const { return m_firstContext != nullptr; }
    bool isCapturing() const { return m_captures.anyIsOpen(); }
    const Stacks& stacks() const { return m_stacks; }
    Pause& pause() { return m_pause; }
    Tensors& tensors() { return m_tensors; }

private:
    void dispatch(CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data);
    void onResource(CUpti_CallbackId id, const CUpti_ResourceData& data);
    void onNode(CUpti_CallbackId id, const CUpti_GraphData& data);
    void onRuntimeCall(const CUpti_CallbackData& data);
    void entering(const KnownCall& known, const DriverCall& call);
    void returning(KnownCall& known, DriverCall& call);
    void returned(KnownCall& known, const DriverCall& call);
    void failed(KnownCall& known, DriverCall& call);
    void describeDevices();

    Spool& m_spool;
    Tracing& m_tracing;
    Stacks m_stacks;
    NodeOrigins m_origins{m_spool, m_stacks};
    Modules m_modules{m_spool};
    Graphs m_graphs{m_spool, m_modules, m_origins};
    Captures m_captures{m_spool};
    Pause m_pause{m_spool, m_modules, m_captures};
    Executables m_executables{m_spool, m_graphs, m_modules, m_tracing, m_pause};
    Allocations m_allocations{m_spool, m_captures};
    Tensors m_tensors{m_spool, m_stacks, m_captures};
    CallTable m_calls;
    std::atomic<CUcontext> m_firstContext = nullptr;
    std::atomic_bool m_mayHavePeer = false;
};

} // namespace heddle::recorder
