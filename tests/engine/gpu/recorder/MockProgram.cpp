#include "tests/engine/gpu/recorder/MockCuda.h"

#include <dlfcn.h>
#include <nvtx3/nvToolsExt.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <map>
#include <string>
#include <thread>
#include <vector>

/// Programs for RecorderLibraryTest, chosen by the argument.
namespace {

/// The second argument.
std::string mode;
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
    CUpti_SubscriberHandle handle = nullptr;
    cuptiSubscribe_v2(&handle, [](auto...) {}, nullptr, nullptr);
    callProfiler();
}

/// A profiler of the program's own. It prints how many kernels it saw, timed by its own clock.
namespace own {

constexpr std::uint64_t time = 42;
int kernels = 0;
int launchCalls = 0;

void setUp(bool withClock) {
    if (withClock) {
        cuptiActivityRegisterTimestampCallback([] { return time; });
    }
    cuptiActivityRegisterCallbacks(
        [](std::uint8_t** buffer, std::size_t* size, std::size_t* /*maxRecords*/) {
            *buffer = new std::uint8_t[*size = 1U << 16U];
        },
        [](CUcontext, std::uint32_t, std::uint8_t* buffer, std::size_t, std::size_t used) {
            for (CUpti_Activity* each = nullptr; cuptiActivityGetNextRecord(buffer, used, &each) == CUPTI_SUCCESS;) {
                kernels += mode == "early" || reinterpret_cast<CUpti_ActivityKernel10*>(each)->start == time ? 1 : 0;
            }
            delete[] buffer;
        });
}

void trace(CUgraphExec executable) {
    // As a profiler that loads CUPTI at run time would.
    reinterpret_cast<decltype(cuptiActivityEnable)*>(dlsym(RTLD_DEFAULT, "cuptiActivityEnable"))(
        CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
    launch(executable, 3);
    cuptiActivityDisable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
    cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
    if (mode == "finalize") {
        cuptiFinalize();
    }
}

void run() {
    const bool comesFirst = mode == "first" || mode == "early";
    if (comesFirst) {
        setUp(mode == "first");
    }
    begin();
    CUgraphExec executable = oneKernel();
    launch(executable, 2);
    if (!comesFirst) {
        setUp(true);
    }
    if (mode == "subscribe") {
        CUpti_SubscriberHandle handle = nullptr;
        cuptiSubscribe_v2(&handle, [](auto...) { ++launchCalls; }, nullptr, nullptr);
        cuptiEnableCallback(1, handle, CUPTI_CB_DOMAIN_DRIVER_API, CUPTI_DRIVER_TRACE_CBID_cuGraphLaunch);
    }
    trace(executable);
    launch(executable, 1);
    std::printf("%d kernels, %d callbacks\n", kernels, launchCalls);
}

} // namespace own

/// As a worker of Python's multiprocessing does.
void leaveWithoutHandlers() {
    if (fork() == 0) {
        begin();
        launch(oneKernel(), 300);
        if (mode == "killed") {
            sleep(1);
            raise(SIGKILL);
        }
        _exit(5);
    }
    int status = 0;
    wait(&status);
    std::printf("%d\n", WEXITSTATUS(status));
}

void loopsSideBySide() {
    begin();
    CUgraph graph = emptyGraph();
    CUgraphNodeParams loop{CU_GRAPH_NODE_TYPE_CONDITIONAL};
    loop.conditional = {1, CU_GRAPH_COND_TYPE_WHILE, 1};
    add(graph, loop);
    add(graph, loop);
    instantiate(graph);
}

/// Prints which of the first three real-time signals come, until the third does.
void printSignals() {
    sigset_t signals;
    sigfillset(&signals);
    sigprocmask(SIG_BLOCK, &signals, nullptr);
    std::puts("ready");
    std::fflush(stdout);
    for (int taken = 0; taken != SIGRTMIN + 2 && sigwait(&signals, &taken) == 0;) {
        std::printf("%d", taken - SIGRTMIN);
    }
}

void launchOften() {
    begin();
    launch(oneKernel(), 100'000);
}

} // namespace

int main(int argc, char** argv) {
    const std::map<std::string, void (*)()> programs{
        {"graph", buildAndUpdate},      {"capture", captureTwice}, {"profiler", callProfiler},
        {"endless", launchUntilKilled}, {"fork", forkTwice},       {"taken", profileItself},
        {"long", launchOften},          {"own", own::run},         {"worker", leaveWithoutHandlers},
        {"signals", printSignals},      {"loops", loopsSideBySide}};
    const auto chosen = programs.find(argc > 1 ? argv[1] : "");
    if (chosen == programs.end()) {
        return 2;
    }
    mode = argc > 2 ? argv[2] : "";
    chosen->second();
}
