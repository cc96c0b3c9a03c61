#include "engine/gpu/recorder/Callbacks.h"

#include "engine/gpu/recorder/UserObjects.h"

#include <cerrno>

namespace heddle::recorder {
namespace {

constexpr std::uint32_t maxRepeatedFailures = 100;

struct CallingThread {
    CallEntry entry;
    const char* runtimeCall = nullptr;
    bool driverFailed = false;
};
// The program's destructors may call the driver after this thread's own have run.
static_assert(std::is_trivially_destructible_v<CallingThread>);
thread_local CallingThread calling;

bool isFailure(CUresult result) {
    return result != CUDA_SUCCESS && result != CUDA_ERROR_NOT_READY && result != CUDA_ERROR_DEINITIALIZED;
}

} // namespace

void Callbacks::take(CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data) noexcept {
    // Asking about a kernel can make the driver load its module.
    const bool isModule = domain == CUPTI_CB_DOMAIN_RESOURCE && id == CUPTI_CBID_RESOURCE_MODULE_LOADED;
    if ((isInRecorder && !isModule && domain != CUPTI_CB_DOMAIN_STATE) || data == nullptr) {
        return;
    }
    const bool wasInRecorder = std::exchange(isInRecorder, true);
    const int programErrno = errno;
    try {
        dispatch(domain, id, data);
    } catch (...) {
        m_spool.close();
    }
    errno = programErrno;
    isInRecorder = wasInRecorder;
}

void Callbacks::dispatch(CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data) {
    if (domain == CUPTI_CB_DOMAIN_DRIVER_API && id < m_calls.size()) {
        KnownCall& known = m_calls[id];
        DriverCall call{id, *static_cast<const CUpti_CallbackData*>(data), known.defaultsToThreadStream, calling.entry};
        call.data.callbackSite == CUPTI_API_ENTER ? entering(known, call) : returning(known, call);
    } else if (domain == CUPTI_CB_DOMAIN_RUNTIME_API) {
        onRuntimeCall(*static_cast<const CUpti_CallbackData*>(data));
    } else if (domain == CUPTI_CB_DOMAIN_RESOURCE) {
        onResource(id, *static_cast<const CUpti_ResourceData*>(data));
    } else if (domain == CUPTI_CB_DOMAIN_STATE) {
        const CUptiResult result = static_cast<const CUpti_StateData*>(data)->notification.result;
        m_spool.notice(raw::NoticeKind::CuptiError,
                       "CUPTI gave up with " + nameOf(result) + ", so the recording of a process ends early.");
    }
}

void Callbacks::onResource(CUpti_CallbackId id, const CUpti_ResourceData& data) {
    if (id == CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING) {
        raw::ContextDestroyed record{m_spool.now()};
        TOOLS(cuptiGetDeviceId, data.context, &record.device);
        record.context = numberOf(data.context);
        m_spool.write(record);
        m_captures.contextDestroyed(data.context);
        m_allocations.contextDestroyed();
    } else if (id == CUPTI_CBID_RESOURCE_MODULE_LOADED && data.resourceDescriptor != nullptr) {
        m_modules.loaded(*static_cast<const CUpti_ModuleResourceData*>(data.resourceDescriptor));
    } else if (data.resourceDescriptor != nullptr) {
        onNode(id, *static_cast<const CUpti_GraphData*>(data.resourceDescriptor));
    }
}

void Callbacks::onNode(CUpti_CallbackId id, const CUpti_GraphData& data) {
    if (Executables::isCloningNodes()) {
        if (id == CUPTI_CBID_RESOURCE_GRAPHNODE_CLONED) {
            Executables::nodeCloned(data);
        }
    } else if (id == CUPTI_CBID_RESOURCE_GRAPHNODE_CREATED) {
        m_origins.set(data.node);
    } else if (id == CUPTI_CBID_RESOURCE_GRAPHNODE_CLONED && m_stacks.isWanted()) {
        m_origins.copy(data.originalNode, data.node);
    } else if (id == CUPTI_CBID_RESOURCE_GRAPHNODE_DESTROY_STARTING) {
        m_origins.forget(data.node);
    }
}

void Callbacks::onRuntimeCall(const CUpti_CallbackData& data) {
    const bool begins = data.callbackSite == CUPTI_API_ENTER;
    calling.runtimeCall = begins ? data.functionName : nullptr;
    if (std::exchange(calling.driverFailed, false) || begins || !m_captures.anyIsOpen()) {
        return;
    }
    // The runtime also reaches the driver in ways that give no callback. The two number their errors alike.
    const CUresult result = *static_cast<const CUresult*>(data.functionReturnValue);
    if (isFailure(result)) {
        const Nanoseconds now = m_spool.now();
        const raw::TextId name = m_spool.text(withoutSuffix(data.functionName));
        m_spool.write(
            raw::CallFailed{{now, now, m_spool.thread(), name, m_spool.text(nameOf(result)), 0, m_stacks.whole()},
                            name,
                            m_captures.takeInvalidated()});
    }
}

void Callbacks::entering(const KnownCall& known, const DriverCall& call) {
    CUcontext first = m_firstContext;
    if (first == nullptr && call.data.context != nullptr &&
        m_firstContext.compare_exchange_strong(first, call.data.context)) {
        describeDevices();
    }
    const bool isSecondContext = first != nullptr && call.data.context != nullptr && call.data.context != first;
    if ((isSecondContext || known.area == CallArea::Import) && !m_mayHavePeer && !m_mayHavePeer.exchange(true)) {
        m_tracing.expectPeerCopies();
    }
    m_pause.waitUntilOver();
    const bool traced = m_tracing.isOn();
    const bool isRoutine = known.area == CallArea::WorkLaunch || known.area == CallArea::Wait;
    if (known.area == CallArea::Other || (isRoutine && !traced)) {
        return;
    }
    call.entry = {.id = call.id, .traced = traced};
    if (known.area == CallArea::Graph) {
        m_executables.entering(call);
        m_graphs.entering(call);
    } else if (known.area == CallArea::Memory) {
        m_allocations.entering(call);
    } else if (known.area == CallArea::ContextEnd) {
        m_tracing.flush();
    }
    call.entry.start = m_spool.now();
}

void Callbacks::returning(KnownCall& known, DriverCall& call) {
    call.result = *static_cast<const CUresult*>(call.data.functionReturnValue);
    m_modules.returned(call);
    const bool wasEntered = call.entry.id == call.id;
    // A blocking memcpy counts as a wait.
    const bool mayEscape =
        (known.area == CallArea::WorkLaunch || known.area == CallArea::Wait) && m_captures.anyIsOpen();
    if (wasEntered || isFailure(call.result) || mayEscape) {
        const Nanoseconds end = m_spool.now();
        if (!known.text.load()) {
            known.text = m_spool.text(known.name);
        }
        call.call = {wasEntered ? std::min(call.entry.start, end) : end,
                     end,
                     m_spool.thread(),
                     known.text,
                     call.succeeded() ? raw::TextId{} : m_spool.text(nameOf(call.result)),
                     call.data.correlationId};
        if (wasEntered && (known.needsStack || call.entry.isFirstLaunch)) {
            call.call.stack = m_stacks.whole();
        }
        if (isFailure(call.result)) {
            failed(known, call);
        }
        if (wasEntered) {
            call.entry.id = 0;
            returned(known, call);
        }
        if (mayEscape) {
            m_captures.workLaunched(call, m_stacks);
        }
        // A program often aborts at once on an error.
        if (isFailure(call.result)) {
            m_spool.flush();
        }
    }
    m_pause.afterLaunch(call.succeeded());
    const bool mayMoveCounters = known.area == CallArea::Memory || known.area == CallArea::Wait ||
                                 call.id == CALL_ID(cuGraphLaunch) || call.id == CALL_ID(cuGraphLaunch_ptsz);
    if (mayMoveCounters && call.succeeded()) {
        m_allocations.sampleCounters(m_graphs.hasSeenAllocations());
    }
}

void Callbacks::returned(KnownCall& known, const DriverCall& call) {
    const auto writeIfTraced = [&](raw::CallKind kind) {
        if (call.entry.traced) {
            m_spool.write(raw::HostCall{call.call, kind});
        }
    };
    switch (known.area) {
    case CallArea::Graph:
        if (known.setsNode && call.succeeded()) {
            m_origins.set(call.as<cuGraphNodeSetParams_params>().hNode);
        } else if (known.needsStack) {
            m_tensors.writeLive();
        }
        m_executables.returned(call);
        m_graphs.returned(call);
        return recordUserObjectCall(m_spool, call);
    case CallArea::Capture:
        m_captures.returned(call);
        m_tensors.writeLive();
        return m_tensors.writeTotals();
    case CallArea::Memory:
        return m_allocations.returned(call) ? m_allocations.sampleFreeMemory() : writeIfTraced(raw::CallKind::Memory);
    case CallArea::Import:
        if (call.succeeded() && !known.hasImported.exchange(true)) {
            m_spool.write(raw::MemoryImported{call.call});
        }
        return writeIfTraced(raw::CallKind::Memory);
    case CallArea::WorkLaunch:
        return writeIfTraced(raw::CallKind::WorkLaunch);
    case CallArea::Wait:
        return writeIfTraced(raw::CallKind::Wait);
    case CallArea::Profiler:
        if (call.id == CALL_ID(cuProfilerStart)) {
            return m_tracing.profilerCalled(true);
        }
        m_tracing.profilerCalled(false);
        // A worker may well be killed from here on.
        m_tracing.flush();
        return m_spool.flush();
    default:
        return;
    }
}

void Callbacks::failed(KnownCall& known, DriverCall& call) {
    calling.driverFailed = true;
    if (known.lastFailure.exchange(call.result) != call.result) {
        known.failures = 0;
    }
    const bool isCapturing = m_captures.anyIsOpen();
    if (isCapturing || known.failures < maxRepeatedFailures) {
        ++known.failures;
        call.call.stack = call.call.stack ? call.call.stack : m_stacks.whole();
        m_spool.write(raw::CallFailed{call.call, m_spool.text(withoutSuffix(calling.runtimeCall)),
                                      isCapturing ? m_captures.takeInvalidated() : std::vector<raw::CaptureId>()});
    }
}

void Callbacks::describeDevices() {
    int count = 0;
    int driverVersion = 0;
    std::uint32_t cupti = 0;
    DRIVER(cuDeviceGetCount, &count);
    DRIVER(cuDriverGetVersion, &driverVersion);
    TOOLS(cuptiGetVersion, &cupti);
    for (CUdevice device = 0; device < count; ++device) {
        const auto attribute = [&](CUdevice_attribute which) {
            int value = 0;
            DRIVER(cuDeviceGetAttribute, &value, which, device);
            return value;
        };
        std::array<char, 256> name{};
        std::array<char, 32> bus{};
        std::size_t memory = 0;
        DRIVER(cuDeviceGetName, name.data(), name.size() - 1, device);
        DRIVER(cuDeviceGetPCIBusId, bus.data(), bus.size() - 1, device);
        DRIVER(cuDeviceTotalMem, &memory, device);
        const int capability = 10 * attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                               attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
        m_spool.write(raw::Device{static_cast<std::uint32_t>(device),
                                  name.data(),
                                  capability,
                                  attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
                                  {memory},
                                  driverVersion,
                                  std::to_string(cupti / 10000) + '.' + std::to_string(cupti / 100 % 100),
                                  bus.data()});
    }
}

} // namespace heddle::recorder
