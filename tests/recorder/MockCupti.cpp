#include "tests/recorder/MockState.h"

#include <cstring>
#include <map>

#define NAMED(name) {CUPTI_DRIVER_TRACE_CBID_##name, #name}

CUptiResult cuptiSubscribe_v2(CUpti_SubscriberHandle*, CUpti_CallbackFunc callback, void* subscriber,
                              CUpti_SubscriberParams* params) {
    if (mock.callback != nullptr) {
        std::strncpy(params->oldSubscriberName, "Mock Profiler", params->oldSubscriberSize);
        return CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
    }
    mock.callback = callback;
    mock.subscriber = subscriber;
    return CUPTI_SUCCESS;
}
CUptiResult cuptiEnableCallback(uint32_t, CUpti_SubscriberHandle, CUpti_CallbackDomain domain, CUpti_CallbackId id) {
    mock.enabled.emplace(domain, id);
    return CUPTI_SUCCESS;
}
CUptiResult cuptiGetCallbackName(CUpti_CallbackDomain domain, uint32_t id, const char** name) {
    static const auto& names = *new std::map<uint32_t, const char*>{
        NAMED(cuCtxSynchronize_v2),     NAMED(cuProfilerStart),      NAMED(cuProfilerStop),
        NAMED(cuMemGetInfo_v2),         NAMED(cuMemAlloc_v2),        NAMED(cuMemFree_v2),
        NAMED(cuStreamBeginCapture_v2), NAMED(cuStreamEndCapture),   NAMED(cuLaunchKernel),
        NAMED(cuGraphDestroy),          NAMED(cuGraphAddNode_v2),    NAMED(cuGraphInstantiateWithFlags),
        NAMED(cuGraphLaunch),           NAMED(cuGraphExecUpdate_v2), NAMED(cuGraphExecNodeSetParams),
        NAMED(cuGraphExecDestroy)};
    const char* runtimeName =
        id == CUPTI_RUNTIME_TRACE_CBID_cudaDeviceSynchronize_v3020 ? "cudaDeviceSynchronize_v3020" : nullptr;
    *name = domain == CUPTI_CB_DOMAIN_RUNTIME_API ? runtimeName : names.contains(id) ? names.at(id) : nullptr;
    return *name != nullptr ? CUPTI_SUCCESS : CUPTI_ERROR_INVALID_PARAMETER;
}
CUptiResult cuptiGetGraphNodeId(CUgraphNode node, uint64_t* id) {
    *id = node->id;
    return CUPTI_SUCCESS;
}
CUptiResult cuptiGetGraphId(CUgraph graph, uint32_t* id) {
    *id = graph->id;
    return CUPTI_SUCCESS;
}
CUptiResult cuptiGetGraphExecId(CUgraphExec executable, uint32_t* id) {
    return cuptiGetGraphId(executable, id);
}
CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc lend,
                                           CUpti_BuffersCallbackCompleteFunc takeBack) {
    mock.lend = lend;
    mock.takeBack = takeBack;
    return CUPTI_SUCCESS;
}
CUptiResult cuptiActivityEnable(CUpti_ActivityKind) {
    mock.traces = true;
    return CUPTI_SUCCESS;
}
CUptiResult cuptiActivityDisable(CUpti_ActivityKind) {
    mock.traces = false;
    return CUPTI_SUCCESS;
}
CUptiResult cuptiActivityFlushAll(uint32_t) {
    const std::scoped_lock lock(mock.mutex);
    for (auto next = mock.finished.begin(); next != mock.finished.end();) {
        std::uint8_t* buffer = nullptr;
        std::size_t size = 0;
        std::size_t count = 0;
        mock.lend(&buffer, &size, &count);
        count = std::min<std::size_t>(size / sizeof *next, mock.finished.end() - next);
        std::memcpy(buffer, &*next, count * sizeof *next);
        mock.takeBack(nullptr, 0, buffer, size, count * sizeof *next);
        next += count;
    }
    mock.finished.clear();
    return CUPTI_SUCCESS;
}
CUptiResult cuptiActivityGetNextRecord(uint8_t* buffer, size_t used, CUpti_Activity** record) {
    std::uint8_t* next =
        *record == nullptr ? buffer : reinterpret_cast<std::uint8_t*>(*record) + sizeof(CUpti_ActivityKernel10);
    *record = reinterpret_cast<CUpti_Activity*>(next);
    return next < buffer + used ? CUPTI_SUCCESS : CUPTI_ERROR_MAX_LIMIT_REACHED;
}
