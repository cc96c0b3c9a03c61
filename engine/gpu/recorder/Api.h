#pragma once

#include "engine/trace/records/Values.h"

#include <cupti.h>

#include <algorithm>

/// The driver and CUPTI, as called from inside the recorded program. Nothing throws, and a missing function returns an
/// error code.
namespace heddle::recorder {

/// Looks up every Import, in the program's driver and in this CUPTI.
void importFunctions(void* cupti);

/// Set while this thread does the recorder's work, whose driver calls call back too.
inline thread_local bool isInRecorder = false;

/// A function that importFunctions looks up. Doing so at its first call would take the loader's lock inside the
/// driver's.
struct Import {
    explicit Import(const char* symbol);

    const char* name;
    void* address = nullptr;
    Import* next;
};

template <std::size_t size>
struct SymbolName {
    constexpr SymbolName(const char (&literal)[size]) { std::copy_n(literal, size, text); }
    char text[size]{};
};
template <SymbolName name>
inline Import imported{name.text};

template <class Function, class Result, class Call>
Result callImport(const Import& import, Result missing, Call call) {
    return import.address != nullptr ? call(reinterpret_cast<Function*>(import.address)) : missing;
}

template <class Function>
void* addressOf(Function* function) {
    return reinterpret_cast<void*>(function);
}

} // namespace heddle::recorder

// Through a second macro, so that the header's own macros choose the function's version.
#define GUEST_CALL(missing, name, ...)                                                                                 \
    heddle::recorder::callImport<decltype(name)>(heddle::recorder::imported<#name>, missing,                           \
                                                 [&](decltype(name)* callee) { return callee(__VA_ARGS__); })

#define DRIVER(name, ...) GUEST_CALL(CUDA_ERROR_NOT_FOUND, name, __VA_ARGS__)
#define DRIVER_OK(name, ...) (DRIVER(name, __VA_ARGS__) == CUDA_SUCCESS)
#define TOOLS(name, ...) GUEST_CALL(CUPTI_ERROR_NOT_SUPPORTED, name, __VA_ARGS__)
/// In a function that is given a `name`: returns the replacement, which must have the type of CUPTI's own function.
#define REPLACE(function, ...)                                                                                         \
    if (name == #function) {                                                                                           \
        return heddle::recorder::addressOf<decltype(function)>(__VA_ARGS__);                                           \
    }
#define CALL_ID(name) CUPTI_DRIVER_TRACE_CBID_##name

namespace heddle::recorder {

/// While it lives, this thread's calls cannot invalidate a capture merely by being made during it.
class RelaxedCapture {
public:
    RelaxedCapture();
    RelaxedCapture(const RelaxedCapture&) = delete;
    RelaxedCapture& operator=(const RelaxedCapture&) = delete;
    ~RelaxedCapture();

    /// Whether the program had put this thread in the relaxed mode itself.
    bool wasRelaxed() const { return m_exchanged && m_other == CU_STREAM_CAPTURE_MODE_RELAXED; }

private:
    CUstreamCaptureMode m_other = CU_STREAM_CAPTURE_MODE_RELAXED;
    bool m_exchanged;
};

/// What the recorder noted as a call began, for when it returns.
struct CallEntry {
    CUpti_CallbackId id = 0;
    Nanoseconds start{};
    bool traced = false;
    bool holdsTracing = false;
    bool isFirstLaunch = false;
    raw::ExecId executable;
    raw::GraphId graph;
    std::optional<Bytes> freeMemory;
};

/// One of the program's driver calls. `result` and `call` are set once it has returned.
struct DriverCall {
    CUpti_CallbackId id;
    const CUpti_CallbackData& data;
    bool defaultsToThreadStream;
    CallEntry& entry;
    CUresult result = CUDA_SUCCESS;
    raw::Call call;

    /// A per-thread variant has the same layout as the plain call.
    template <class Params>
    const Params& as() const {
        return *static_cast<const Params*>(data.functionParams);
    }
    bool succeeded() const { return result == CUDA_SUCCESS; }
    CUstream resolve(CUstream stream) const {
        return stream == nullptr && defaultsToThreadStream ? CU_STREAM_PER_THREAD : stream;
    }
};

inline std::uint64_t numberOf(const void* handle) {
    return reinterpret_cast<std::uintptr_t>(handle);
}
raw::NodeId idOf(CUgraphNode node);
raw::GraphId idOf(CUgraph graph);
std::uint32_t currentDevice();
/// A stream that cannot be asked counts as not capturing.
CUstreamCaptureStatus captureStatusOf(CUstream stream);
std::string nameOf(CUresult result);
std::string nameOf(CUptiResult result);

} // namespace heddle::recorder
