#include "tests/recorder/MockCuda.h"

#include <nvtx3/nvToolsExt.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <map>
#include <string>
#include <thread>
#include <vector>

/// Programs for RecorderLibraryTest, chosen by the argument.
namespace {

CUstream stream = nullptr;
CUdeviceptr data = 0;
int number = 7;
std::array<void*, 2> arguments{&data, &number};

void begin() {
    cuInit(0);
    cuStreamCreate(&stream, 0);
    cuMemAlloc(&data, 1024);
}

CUgraph emptyGraph() {
    CUgraph graph = nullptr;
    cuGraphCreate(&graph, 0);
    return graph;
}

CUgraphNodeParams kernel(const char* symbol) {
    CUgraphNodeParams params{};
    params.kernel = {mockKernel(symbol), 4, 2, 1, 128, 1, 1, 256, arguments.data()};
    return params;
}

CUgraphNode add(CUgraph graph, CUgraphNodeParams params, std::vector<CUgraphNode> after = {}, unsigned char type = 0) {
    const std::vector<CUgraphEdgeData> edges(after.size(), {type, 0, type, {}});
    CUgraphNode node = nullptr;
    cuGraphAddNode(&node, graph, after.data(), edges.data(), after.size(), &params);
    return node;
}

CUgraphExec instantiate(CUgraph graph) {
    CUgraphExec executable = nullptr;
    cuGraphInstantiate(&executable, graph, CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH);
    return executable;
}

CUgraphExec oneKernel() {
    CUgraph graph = emptyGraph();
    add(graph, kernel("step"));
    return instantiate(graph);
}

void launch(CUgraphExec executable, int times) {
    for (int count = 0; count < times; ++count) {
        cuGraphLaunch(executable, stream);
        mockDeviceSynchronize();
    }
}

void launchKernel(const char* symbol, CUstream on) {
    cuLaunchKernel(mockKernel(symbol), 1, 1, 1, 32, 1, 1, 0, on, arguments.data(), nullptr);
}

void buildAndUpdate() {
    begin();
    CUgraph graph = emptyGraph();
    CUgraphNode producer = add(graph, kernel("producer"));
    CUgraphNode waiting = add(graph, kernel("waiting"), {producer}, 1);
    CUgraphNode hasty = add(graph, kernel("hasty"), {producer}, 1);
    CUgraphNodeParams copy{CU_GRAPH_NODE_TYPE_MEMCPY};
    copy.memcpy.copyParams = {.srcMemoryType = CU_MEMORYTYPE_HOST,
                              .srcHost = &copy,
                              .dstMemoryType = CU_MEMORYTYPE_UNIFIED,
                              .dstDevice = data,
                              .WidthInBytes = 4};
    add(graph, copy, {hasty, waiting});

    CUgraphNodeParams child{CU_GRAPH_NODE_TYPE_GRAPH};
    child.graph.graph = emptyGraph();
    add(child.graph.graph, kernel("inChild"));
    add(graph, child);
    CUgraphNodeParams loop{CU_GRAPH_NODE_TYPE_CONDITIONAL};
    loop.conditional = {1, CU_GRAPH_COND_TYPE_WHILE, 1};
    CUgraphNode loopNode = nullptr;
    cuGraphAddNode(&loopNode, graph, nullptr, nullptr, 0, &loop);
    add(loop.conditional.phGraph_out[0], kernel("inLoop"));

    CUgraphExec executable = instantiate(graph);
    launch(executable, 2);
    number = 8;
    CUgraphNodeParams changed = kernel("producer");
    cuGraphExecNodeSetParams(executable, producer, &changed);
    CUgraphExecUpdateResultInfo info{};
    cuGraphExecUpdate(executable, graph, &info);
    add(graph, kernel("extra"));
    cuGraphExecUpdate(executable, graph, &info);
    cuGraphExecDestroy(executable);
    cuGraphDestroy(graph);
    cuMemFree(data);
}

void captureTwice() {
    nvtxRangePushA("before CUDA");
    begin();
    CUstream other = nullptr;
    cuStreamCreate(&other, 0);
    CUgraphExec unrelated = oneKernel();
    nvtxDomainHandle_t domain = nvtxDomainCreateA("model");
    nvtxEventAttributes_t event{.version = NVTX_VERSION, .size = NVTX_EVENT_ATTRIB_STRUCT_SIZE};
    event.messageType = NVTX_MESSAGE_TYPE_REGISTERED;
    event.message.registered = nvtxDomainRegisterStringW(domain, L"batch \u00d7 8");
    nvtxDomainRangePushEx(domain, &event);

    CUgraph graph = nullptr;
    cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
    launchKernel("inside", stream);
    launchKernel("escaped", other);
    cuMemAlloc(&data, 2048);
    // The recorder reads the free memory around a first launch, which must not break the capture.
    cuGraphLaunch(unrelated, other);
    std::printf("%d ", cuStreamEndCapture(stream, &graph));
    nvtxDomainRangePop(domain);

    const nvtxRangeId_t range = nvtxRangeStartA("across threads");
    cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
    std::thread([range] {
        mockDeviceSynchronize();
        nvtxRangeEnd(range);
    }).join();
    std::printf("%d\n", cuStreamEndCapture(stream, &graph));
    nvtxRangePop();
}

void callProfiler() {
    begin();
    CUgraphExec executable = oneKernel();
    launch(executable, 2);
    cuProfilerStart();
    launch(executable, 3);
    cuProfilerStop();
    launch(executable, 1);
}

void launchUntilKilled() {
    begin();
    for (CUgraphExec executable = oneKernel();; usleep(5000)) {
        launch(executable, 1);
    }
}

/// One child starts CUDA itself. The other inherits it, and must not write the records of its parent again.
void forkTwice() {
    nvtxRangePushA("parent");
    if (fork() == 0) {
        begin();
        launch(oneKernel(), 2);
        return;
    }
    wait(nullptr);
    begin();
    launch(oneKernel(), 1);
    if (fork() == 0) {
        nvtxRangePop();
        return;
    }
    wait(nullptr);
}

void profileItself() {
    cuptiSubscribe_v2(nullptr, [](auto...) {}, nullptr, nullptr);
    callProfiler();
}

void launchOften() {
    begin();
    launch(oneKernel(), 100'000);
}

} // namespace

int main(int argc, char** argv) {
    const std::map<std::string, void (*)()> programs{{"graph", buildAndUpdate},  {"capture", captureTwice},
                                                     {"profiler", callProfiler}, {"endless", launchUntilKilled},
                                                     {"fork", forkTwice},        {"taken", profileItself},
                                                     {"long", launchOften}};
    const auto chosen = programs.find(argc > 1 ? argv[1] : "");
    if (chosen == programs.end()) {
        return 2;
    }
    chosen->second();
}
