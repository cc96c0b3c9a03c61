#include "tests/engine/gpu/recorder/MockState.h"

#include <dlfcn.h>
#include <elf.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

namespace {

thread_local CUstreamCaptureMode threadMode = CU_STREAM_CAPTURE_MODE_GLOBAL;
auto* const theContext = reinterpret_cast<CUcontext>(&mock);

void notify(CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data) {
    if (mock.enabled.contains({domain, id})) {
        mock.callback(mock.subscriber, domain, id, data);
    }
}

void notifyResource(CUpti_CallbackId id, void* descriptor) {
    const CUpti_ResourceData data{theContext, {}, descriptor};
    notify(CUPTI_CB_DOMAIN_RESOURCE, id, &data);
}

template <class Body>
CUresult called(CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* params, Body body) {
    CUresult result = CUDA_SUCCESS;
    CUpti_CallbackData data{CUPTI_API_ENTER, nullptr, params, &result, nullptr, theContext, 1, nullptr, 0};
    cuptiGetCallbackName(domain, id, &data.functionName);
    data.correlationId = ++mock.correlation;
    notify(domain, id, &data);
    body(result, data.correlationId);
    data.callbackSite = CUPTI_API_EXIT;
    notify(domain, id, &data);
    return result;
}

/// As the driver does in global mode.
CUresult unsafeDuringCapture() {
    if (mock.capturing == nullptr || threadMode == CU_STREAM_CAPTURE_MODE_RELAXED) {
        return CUDA_SUCCESS;
    }
    mock.capturing->status = CU_STREAM_CAPTURE_STATUS_INVALIDATED;
    return CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
}

void runKernel(CUfunction function, std::uint32_t correlation, std::uint64_t node) {
    CUpti_ActivityKernel10 record{};
    record.kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL;
    record.start = mockTimestamp();
    record.end = record.start + 1000;
    record.name = function->symbol.c_str();
    record.correlationId = correlation;
    record.graphNodeId = node;
    mockRecord(record);
}

CUgraphNode addNode(CUgraph graph, const CUgraphNodeParams& params) {
    auto* node = new CUgraphNode_st{std::uint64_t{graph->id} << 32U | graph->nodes.size(), params};
    if (params.type == CU_GRAPH_NODE_TYPE_KERNEL) {
        std::memcpy(&node->pointer, params.kernel.kernelParams[0], sizeof node->pointer);
        std::memcpy(&node->value, params.kernel.kernelParams[1], sizeof node->value);
        node->params.kernel.kernelParams = node->arguments.data();
    }
    CUpti_GraphData data{.graph = graph, .node = node};
    notifyResource(CUPTI_CBID_RESOURCE_GRAPHNODE_CREATED, &data);
    return graph->nodes.emplace_back(node);
}

template <class Target, class Value>
auto give(Target* target, Value value) {
    *target = value;
    return CUDA_SUCCESS;
}

} // namespace

/// The body of a driver function that calls back. It may set `result`, and read `correlation`.
#define CALLED(name, params, ...)                                                                                      \
    const name##_params given params;                                                                                  \
    return called(CUPTI_CB_DOMAIN_DRIVER_API, CUPTI_DRIVER_TRACE_CBID_##name, &given,                                  \
                  [&]([[maybe_unused]] CUresult& result, [[maybe_unused]] std::uint32_t correlation) { __VA_ARGS__; })
#define OF(...) {__VA_ARGS__}

CUfunction mockKernel(const char* symbol) {
    const std::string names = std::string(1, '\0') + ".text." + symbol + '\0';
    Elf64_Ehdr header{{ELFMAG0, 'E', 'L', 'F', ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
                      ET_EXEC,
                      EM_CUDA,
                      EV_CURRENT,
                      0,
                      0,
                      sizeof header,
                      0,
                      sizeof header,
                      0,
                      0,
                      sizeof(Elf64_Shdr),
                      3,
                      1};
    const std::array<Elf64_Shdr, 3> sections{
        {{}, {0, SHT_STRTAB, 0, 0, sizeof header + 3 * sizeof(Elf64_Shdr), names.size()}, {1, SHT_PROGBITS}}};
    const std::string cubin = std::string(reinterpret_cast<const char*>(&header), sizeof header)
                                  .append(reinterpret_cast<const char*>(&sections), sizeof sections)
                                  .append(names);
    CUpti_ModuleResourceData module{1, cubin.size(), cubin.data()};
    notifyResource(CUPTI_CBID_RESOURCE_MODULE_LOADED, &module);
    return new CUfunc_st{symbol};
}
CUresult mockDeviceSynchronize() {
    return called(CUPTI_CB_DOMAIN_RUNTIME_API, CUPTI_RUNTIME_TRACE_CBID_cudaDeviceSynchronize_v3020, nullptr,
                  [](CUresult& result, auto) { result = cuCtxSynchronize_v2(theContext); });
}

CUresult cuInit(unsigned) {
    if (const char* path = std::getenv("CUDA_INJECTION64_PATH")) {
        reinterpret_cast<int (*)()>(dlsym(dlopen(path, RTLD_NOW), "InitializeInjection"))();
    }
    return CUDA_SUCCESS;
}
CUresult cuGetErrorName(CUresult result, const char** name) {
    return give(name, result == CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED ? "CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED"
                                                                      : "CUDA_ERROR_OTHER");
}
CUresult cuDeviceGetCount(int* count) {
    return give(count, 1);
}
CUresult cuDeviceGetName(char* name, int size, CUdevice) {
    std::strncpy(name, "Mock GPU", size);
    return CUDA_SUCCESS;
}
CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute which, CUdevice) {
    return give(value, which == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR ? 9 : 0);
}
CUresult cuCtxGetDevice(CUdevice* device) {
    return give(device, 0);
}
CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode* mode) {
    std::swap(*mode, threadMode);
    return CUDA_SUCCESS;
}
CUresult cuCtxSynchronize_v2(CUcontext context) {
    CALLED(cuCtxSynchronize_v2, OF(context), result = unsafeDuringCapture());
}
CUresult cuProfilerStart() {
    return called(CUPTI_CB_DOMAIN_DRIVER_API, CUPTI_DRIVER_TRACE_CBID_cuProfilerStart, nullptr, [](auto...) {});
}
CUresult cuProfilerStop() {
    return called(CUPTI_CB_DOMAIN_DRIVER_API, CUPTI_DRIVER_TRACE_CBID_cuProfilerStop, nullptr, [](auto...) {});
}

CUresult cuMemGetInfo(size_t* free, size_t* total) {
    usleep(100);
    CALLED(cuMemGetInfo_v2, OF(free, total), *free = mock.freeMemory; result = unsafeDuringCapture());
}
CUresult cuMemAlloc(CUdeviceptr* address, size_t size) {
    CALLED(cuMemAlloc_v2, OF(address, size), *address = mock.freeMemory -= size);
}
CUresult cuMemFree(CUdeviceptr address) {
    CALLED(cuMemFree_v2, OF(address), );
}
CUresult cuPointerGetAttributes(unsigned, CUpointer_attribute*, void** values, CUdeviceptr address) {
    return give(static_cast<unsigned*>(values[0]), address < (1U << 30U) ? CU_MEMORYTYPE_DEVICE : 0);
}

CUresult cuFuncGetName(const char** name, CUfunction function) {
    return give(name, function->symbol.c_str());
}
CUresult cuFuncGetAttribute(int* value, CUfunction_attribute which, CUfunction) {
    return give(value, which == CU_FUNC_ATTRIBUTE_NUM_REGS ? 24 : 0);
}
CUresult cuFuncGetParamInfo(CUfunction, size_t index, size_t* offset, size_t* size) {
    *offset = 8 * index;
    return index < 2 ? give(size, index == 0 ? 8 : 4) : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuStreamCreate(CUstream* stream, unsigned) {
    return give(stream, new CUstream_st);
}
CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus* status) {
    return give(status, stream->status);
}
CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
    CALLED(cuStreamBeginCapture_v2, OF(stream, mode), stream->status = CU_STREAM_CAPTURE_STATUS_ACTIVE;
           cuGraphCreate(&stream->graph, 0); mock.capturing = stream);
}
CUresult cuStreamEndCapture(CUstream stream, CUgraph* graph) {
    const bool valid = stream->status == CU_STREAM_CAPTURE_STATUS_ACTIVE;
    CALLED(cuStreamEndCapture, OF(stream, graph), *graph = valid ? stream->graph : nullptr; *stream = {};
           mock.capturing = nullptr; result = valid ? CUDA_SUCCESS : CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
}
CUresult cuLaunchKernel(CUfunction function, unsigned x, unsigned y, unsigned z, unsigned width, unsigned height,
                        unsigned depth, unsigned shared, CUstream stream, void** arguments, void** extra) {
    CUgraphNodeParams params{};
    params.kernel = {function, x, y, z, width, height, depth, shared, arguments};
    CALLED(cuLaunchKernel, OF(function, x, y, z, width, height, depth, shared, stream, arguments, extra),
           stream->graph != nullptr ? void(addNode(stream->graph, params)) : runKernel(function, correlation, 0));
}

CUresult cuGraphCreate(CUgraph* graph, unsigned) {
    return give(graph, new CUgraph_st{++mock.graphs});
}
CUresult cuGraphDestroy(CUgraph graph) {
    CALLED(cuGraphDestroy, OF(graph), *graph = {});
}
CUresult cuGraphAddNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, const CUgraphEdgeData* edges,
                        size_t count, CUgraphNodeParams* params) {
    CALLED(
        cuGraphAddNode_v2, OF(node, graph, after, edges, count, params), *node = addNode(graph, *params);
        (*node)->dependencies.assign(after, after + count); (*node)->edges.assign(edges, edges + count);
        if (params->type == CU_GRAPH_NODE_TYPE_CONDITIONAL) {
            cuGraphCreate(params->conditional.phGraph_out = new CUgraph, 0);
        });
}
CUresult cuGraphGetNodes(CUgraph graph, CUgraphNode* nodes, size_t* count) {
    std::copy_n(graph->nodes.begin(), nodes != nullptr ? *count : 0, nodes);
    return give(count, graph->nodes.size());
}
CUresult cuGraphNodeGetDependencies(CUgraphNode node, CUgraphNode* after, CUgraphEdgeData* edges, size_t* count) {
    std::copy_n(node->dependencies.begin(), after != nullptr ? *count : 0, after);
    std::copy_n(node->edges.begin(), edges != nullptr ? *count : 0, edges);
    return give(count, node->edges.size());
}
CUresult cuGraphNodeGetType(CUgraphNode node, CUgraphNodeType* type) {
    return give(type, node->params.type);
}
CUresult cuGraphKernelNodeGetParams(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS* params) {
    std::memcpy(params, &node->params.kernel, sizeof *params);
    return CUDA_SUCCESS;
}
CUresult cuGraphMemcpyNodeGetParams(CUgraphNode node, CUDA_MEMCPY3D* params) {
    return give(params, node->params.memcpy.copyParams);
}
CUresult cuGraphChildGraphNodeGetGraph(CUgraphNode node, CUgraph* graph) {
    return give(graph, node->params.graph.graph);
}
CUresult cuGraphInstantiate(CUgraphExec* made, CUgraph graph, unsigned long long flags) {
    CALLED(
        cuGraphInstantiateWithFlags, OF(made, graph, flags), *made = new CUgraphExec_st{{++mock.graphs}};
        mock.freeMemory -= 4096; for (CUgraphNode node : graph->nodes) {
            CUpti_GraphData data{*made, graph, addNode(*made, node->params), node};
            notifyResource(CUPTI_CBID_RESOURCE_GRAPHNODE_CLONED, &data);
        });
}
CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream) {
    CALLED(
        cuGraphLaunch, OF(executable, stream), for (CUgraphNode node : executable->nodes) {
            if (node->params.type == CU_GRAPH_NODE_TYPE_KERNEL) {
                runKernel(node->params.kernel.func, correlation, node->id);
            }
        });
}
CUresult cuGraphExecUpdate(CUgraphExec executable, CUgraph graph, CUgraphExecUpdateResultInfo* info) {
    CALLED(
        cuGraphExecUpdate_v2, OF(executable, graph, info), if (graph->nodes.size() != executable->nodes.size()) {
            *info = {CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED, graph->nodes.back(), nullptr};
            result = CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE;
        });
}
CUresult cuGraphExecNodeSetParams(CUgraphExec executable, CUgraphNode node, CUgraphNodeParams* params) {
    CALLED(cuGraphExecNodeSetParams, OF(executable, node, params), );
}
CUresult cuGraphExecDestroy(CUgraphExec executable) {
    CALLED(cuGraphExecDestroy, OF(executable), delete executable);
}
