#pragma once

#include "engine/gpu/recorder/Api.h"

#include <atomic>

namespace heddle::recorder {

enum class CallArea : std::uint8_t {
    /// Recorded only if it fails.
    Other,
    /// Made thousands of times a second, and of no interest even if it fails.
    Ignored,
    Graph,
    Capture,
    Memory,
    /// Gives the process memory that it did not allocate.
    Import,
    WorkLaunch,
    Wait,
    Profiler,
    ContextEnd
};

/// What the recorder knows of one of the driver's functions.
struct KnownCall {
    /// Without version or stream suffix.
    std::string name;
    CallArea area = CallArea::Ignored;
    bool defaultsToThreadStream = false;
    /// It changes a node of a graph, which is its first parameter.
    bool setsNode = false;
    /// Findings may name the line that made it.
    bool needsStack = false;
    /// Set at its first use.
    std::atomic<raw::TextId> text{};
    std::atomic_bool hasImported = false;
    std::atomic_uint32_t failures = 0;
    std::atomic<CUresult> lastFailure = CUDA_SUCCESS;
};

using CallTable = std::array<KnownCall, CUPTI_DRIVER_TRACE_CBID_SIZE>;

/// Fills the table, and turns on the callbacks that the recorder needs.
CUptiResult enableCallbacks(CallTable& calls, bool withSource);

/// "cudaMalloc" for "cudaMalloc_v3020".
std::string_view withoutSuffix(const char* function);

} // namespace heddle::recorder
