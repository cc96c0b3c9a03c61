#include "engine/gpu/recorder/CallTable.h"

#include "engine/gpu/recorder/Subscription.h"

#include <algorithm>

namespace heddle::recorder {
namespace {

/// By the start of the name. The first that fits counts.
constexpr auto areasByPrefix = std::to_array<std::pair<std::string_view, CallArea>>({
    {"cuInit", CallArea::Ignored},
    {"cuGet", CallArea::Ignored},
    {"cuCtxGet", CallArea::Ignored},
    {"cuCtxSetCurrent", CallArea::Ignored},
    {"cuCtxPushCurrent", CallArea::Ignored},
    {"cuCtxPopCurrent", CallArea::Ignored},
    {"cuDeviceGet", CallArea::Ignored},
    {"cuDevicePrimaryCtxGetState", CallArea::Ignored},
    {"cuFuncGet", CallArea::Ignored},
    {"cuKernelGet", CallArea::Ignored},
    {"cuOccupancy", CallArea::Ignored},
    {"cuPointerGet", CallArea::Ignored},
    {"cuStreamIsCapturing", CallArea::Ignored},
    {"cuStreamGetCaptureInfo", CallArea::Ignored},
    {"cuThreadExchange", CallArea::Ignored},
    {"cuIpcOpenMemHandle", CallArea::Import},
    {"cuMemImportFromShareableHandle", CallArea::Import},
    {"cuMemPoolImportPointer", CallArea::Import},
    {"cuExternalMemoryGetMapped", CallArea::Import},
    {"cuGraphicsResourceGetMappedPointer", CallArea::Import},
    {"cuGraphics", CallArea::Other},
    {"cuGraph", CallArea::Graph},
    {"cuUserObject", CallArea::Graph},
    {"cuStreamBeginCapture", CallArea::Capture},
    {"cuStreamEndCapture", CallArea::Capture},
    {"cuStreamDestroy", CallArea::Capture},
    {"cuLaunch", CallArea::WorkLaunch},
    {"cuMemset", CallArea::WorkLaunch},
    {"cuMemcpy", CallArea::WorkLaunch},
    {"cuMemGet", CallArea::Other},
    {"cuMemPoolGet", CallArea::Other},
    {"cuMemHostGet", CallArea::Other},
    {"cuMem", CallArea::Memory},
    {"cuDeviceGraphMemTrim", CallArea::Memory},
    {"cuCtxSynchronize", CallArea::Wait},
    {"cuStreamSynchronize", CallArea::Wait},
    {"cuEventSynchronize", CallArea::Wait},
    {"cuProfilerSt", CallArea::Profiler},
    {"cuCtxDestroy", CallArea::ContextEnd},
    {"cuDevicePrimaryCtxReset", CallArea::ContextEnd},
});

CallArea areaOf(std::string_view name) {
    if (name.starts_with("cuMemcpy") && !name.ends_with("Async")) {
        return CallArea::Wait;
    }
    const auto* found = std::ranges::find_if(areasByPrefix, [&](auto entry) { return name.starts_with(entry.first); });
    return found != areasByPrefix.end() ? found->second : CallArea::Other;
}

/// The runtime's functions that commonly break a capture, which the user knows by these names and not the driver's.
constexpr auto namedRuntimeCalls = std::to_array<std::string_view>(
    {"cudaDeviceSynchronize", "cudaStreamSynchronize", "cudaEventSynchronize", "cudaStreamQuery", "cudaEventQuery",
     "cudaMalloc", "cudaMallocHost", "cudaMallocManaged", "cudaHostAlloc", "cudaHostRegister", "cudaFree",
     "cudaFreeHost", "cudaMemcpy", "cudaMemcpyToSymbol", "cudaMemcpyFromSymbol", "cudaMemset"});

const char* callbackName(CUpti_CallbackDomain domain, CUpti_CallbackId id) {
    const char* name = nullptr;
    return TOOLS(cuptiGetCallbackName, domain, id, &name) == CUPTI_SUCCESS && name != nullptr ? name : "";
}

} // namespace

std::string_view withoutSuffix(const char* function) {
    const std::string_view name = function != nullptr ? function : "";
    return name.substr(0, name.find('_'));
}

CUptiResult enableCallbacks(CallTable& calls, bool withSource) {
    constexpr auto enable = subscription::enableForRecorder;
    for (CUpti_CallbackId id = 1; id < calls.size(); ++id) {
        const char* name = callbackName(CUPTI_CB_DOMAIN_DRIVER_API, id);
        calls[id].name = withoutSuffix(name);
        calls[id].area = calls[id].name.empty() ? CallArea::Ignored : areaOf(calls[id].name);
        calls[id].defaultsToThreadStream = std::string_view(name).find("_pt") != std::string_view::npos;
        const auto has = [&](const char* part) { return calls[id].name.find(part) != std::string::npos; };
        calls[id].setsNode = withSource && has("NodeSetParams") && !has("cuGraphExec");
        calls[id].needsStack = calls[id].area == CallArea::Memory || has("Capture") || has("cuGraphInstantiate") ||
                               has("cuGraphExecUpdate");
        if (calls[id].area != CallArea::Ignored) {
            enable(CUPTI_CB_DOMAIN_DRIVER_API, id);
        }
    }
    for (CUpti_CallbackId id = 1; id < CUPTI_RUNTIME_TRACE_CBID_SIZE; ++id) {
        if (std::ranges::count(namedRuntimeCalls, withoutSuffix(callbackName(CUPTI_CB_DOMAIN_RUNTIME_API, id))) > 0) {
            enable(CUPTI_CB_DOMAIN_RUNTIME_API, id);
        }
    }
    if (withSource) {
        enable(CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_GRAPHNODE_CREATED);
        enable(CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_GRAPHNODE_DESTROY_STARTING);
    }
    enable(CUPTI_CB_DOMAIN_STATE, CUPTI_CBID_STATE_FATAL_ERROR);
    enable(CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_MODULE_LOADED);
    enable(CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING);
    return enable(CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_GRAPHNODE_CLONED);
}

} // namespace heddle::recorder
