// Graphs that a snapshot must replay. Usage: replayed CASE. Each launches three times, and prints what it computed.
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>
#include <string>

#define MUST(call)                                                                                                     \
    if (cudaError_t status = call) {                                                                                   \
        std::printf("%s gave %s\n", #call, cudaGetErrorName(status));                                                  \
        std::exit(1);                                                                                                  \
    }

__device__ int counter = 5;
__constant__ int factors[4];

struct Link {
    int* values;
    Link* next;
};

__global__ void add(int* target, const int* source, int amount) { target[threadIdx.x] += source[threadIdx.x] + amount; }
__global__ void useVariables(int* target) { target[threadIdx.x] += factors[threadIdx.x % 4] * counter; }
__global__ void count() { counter += 3; }
__global__ void follow(const Link* link) {
    for (int step = 1; link != nullptr; link = link->next) link->values[threadIdx.x] += step++;
}
__global__ void again(cudaGraphConditionalHandle loop, int* target) { cudaGraphSetConditional(loop, ++*target % 7 != 0); }
// It overruns its array unless each launch starts from the saved position.
__global__ void append(int* position, int* values) {
    if (*position >= 4) __trap();
    values[*position] = 1 + *position;
    ++*position;
}
__global__ void stamp(int* target) { *target = clock64() | 1; }
__global__ void put(float* target, float value) { target[threadIdx.x] = value; }
__global__ void touch(unsigned* values, size_t count) {
    for (size_t at = blockIdx.x * size_t{blockDim.x} + threadIdx.x; at < count; at += size_t{gridDim.x} * blockDim.x) values[at] = at * 2654435761u | 1;
}
__global__ void sample(const unsigned* values, size_t count, int* target) { target[threadIdx.x] += values[count / 32 * threadIdx.x]; }

namespace {

cudaStream_t stream;
int* result;

int* ints(int first) {
    int *device, host[32];
    for (int at = 0; at < 32; ++at) host[at] = first + at;
    MUST(cudaMalloc(&device, sizeof host));
    MUST(cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice));
    return device;
}

cudaGraph_t capture(const std::function<void()>& work) {
    cudaGraph_t graph;
    MUST(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    work();
    MUST(cudaStreamEndCapture(stream, &graph));
    return graph;
}

void launch(cudaGraph_t graph, const std::function<void(cudaGraphExec_t)>& change = [](cudaGraphExec_t) {}) {
    cudaGraphExec_t executable;
    MUST(cudaGraphInstantiate(&executable, graph));
    for (int round = 0; round < 3; ++round) {
        MUST(cudaGraphLaunch(executable, stream));
        if (round == 0) change(executable);
    }
    MUST(cudaStreamSynchronize(stream));
}

void variables() {
    const int given[4] = {2, 3, 5, 7};
    int* address;
    MUST(cudaMemcpyToSymbol(factors, given, sizeof given));
    MUST(cudaGetSymbolAddress(reinterpret_cast<void**>(&address), counter));
    launch(capture([&] {
        count<<<1, 1, 0, stream>>>();
        useVariables<<<1, 32, 0, stream>>>(result);
        add<<<1, 1, 0, stream>>>(result, address, 0);
    }));
}

void linked(const std::function<void*(size_t)>& allocate) {
    Link* head = nullptr;
    for (int* values : {result, static_cast<int*>(allocate(128)), static_cast<int*>(allocate(3 << 20))}) {
        const Link link{values, head};
        head = static_cast<Link*>(allocate(sizeof link));
        MUST(cudaMemcpy(head, &link, sizeof link, cudaMemcpyDefault));
    }
    launch(capture([&] { follow<<<1, 32, 0, stream>>>(head); }));
}

void hostMemory() {
    int *pinned, *device = ints(0);
    static int pageable[32] = {9, 8, 7};
    MUST(cudaMallocHost(&pinned, 128));
    for (int at = 0; at < 32; ++at) pinned[at] = 100 + at;
    launch(capture([&] {
        MUST(cudaMemcpyAsync(device, pageable, 128, cudaMemcpyHostToDevice, stream));
        add<<<1, 32, 0, stream>>>(device, pinned, 1);
        add<<<1, 32, 0, stream>>>(result, device, 1);
        MUST(cudaMemsetAsync(reinterpret_cast<char*>(device) + 3, 0x5a, 50, stream));
        MUST(cudaMemcpy2DAsync(result + 16, 16, device, 24, 8, 3, cudaMemcpyDeviceToDevice, stream));
        MUST(cudaMemcpyAsync(pinned, result, 128, cudaMemcpyDeviceToHost, stream));
    }));
}

void allocations() {
    launch(capture([] {
        for (int round = 0; round < 2; ++round) {
            int* temporary;
            MUST(cudaMallocAsync(&temporary, 4096, stream));
            MUST(cudaMemsetAsync(temporary, 0, 4096, stream));
            add<<<1, 32, 0, stream>>>(temporary + 8, result, 2);
            add<<<1, 32, 0, stream>>>(result, temporary + 8, 3);
            MUST(cudaFreeAsync(temporary, stream));
        }
    }));
}

void nested() {
    const int* source = ints(4);
    cudaGraph_t graph;
    cudaGraphNode_t child, loop;
    cudaGraphNodeParams params{cudaGraphNodeTypeConditional};
    MUST(cudaGraphCreate(&graph, 0));
    MUST(cudaGraphAddChildGraphNode(&child, graph, nullptr, 0, capture([&] { add<<<1, 32, 0, stream>>>(result, source, 1); })));
    MUST(cudaGraphConditionalHandleCreate(&params.conditional.handle, graph, 1, cudaGraphCondAssignDefault));
    params.conditional.type = cudaGraphCondTypeWhile;
    params.conditional.size = 1;
    MUST(cudaGraphAddNode(&loop, graph, &child, nullptr, 1, &params));
    cudaGraph_t body = params.conditional.phGraph_out[0];
    MUST(cudaStreamBeginCaptureToGraph(stream, body, nullptr, nullptr, 0, cudaStreamCaptureModeGlobal));
    again<<<1, 1, 0, stream>>>(params.conditional.handle, result);
    MUST(cudaStreamEndCapture(stream, &body));
    launch(graph);
}

void updated() {
    const int *first = ints(1), *second = ints(1000);
    const auto graphOf = [](const int* source, int amount) {
        return capture([=] {
            for (int node = 0; node < 3; ++node) add<<<1, 32, 0, stream>>>(result, source, amount);
        });
    };
    cudaGraph_t graph = graphOf(first, 1);
    launch(graph, [&](cudaGraphExec_t executable) {
        cudaGraphNode_t nodes[3];
        size_t count = 3;
        int amount = 77;
        void* arguments[] = {&result, &first, &amount};
        const cudaKernelNodeParams params{reinterpret_cast<void*>(add), dim3(1), dim3(32), 0, arguments};
        cudaGraphExecUpdateResultInfo outcome;
        MUST(cudaGraphGetNodes(graph, nodes, &count));
        MUST(cudaGraphExecUpdate(executable, graphOf(second, 5), &outcome));
        MUST(cudaGraphExecKernelNodeSetParams(executable, nodes[1], &params));
        MUST(cudaGraphNodeSetEnabled(executable, nodes[2], 0));
    });
}

void hostNode() {
    launch(capture([] {
        add<<<1, 32, 0, stream>>>(result, result, 1);
        MUST(cudaLaunchHostFunc(stream, [](void*) {}, nullptr));
    }));
}

void stateful() {
    int* position = ints(0);
    launch(capture([&] { append<<<1, 1, 0, stream>>>(position, result); }));
}

void staleAnswer() {
    float* output = reinterpret_cast<float*>(ints(0));
    launch(capture([&] { put<<<1, 32, 0, stream>>>(output, 2.5f); }));
}

void large() {
    const size_t count = size_t{std::strtoul(std::getenv("GIBIBYTES"), nullptr, 10)} << 28;
    unsigned* values;
    MUST(cudaMalloc(&values, 4 * count));
    touch<<<4096, 256, 0, stream>>>(values, count);
    launch(capture([&] { sample<<<1, 32, 0, stream>>>(values, count, result); }));
}

template <class Allocate>
std::function<void()> linkedBy(Allocate allocate) {
    return [=] {
        linked([=](size_t size) {
            void* memory;
            MUST(allocate(&memory, size));
            MUST(cudaMemset(memory, 0, size));
            return memory;
        });
    };
}

const std::map<std::string, std::function<void()>> cases{
    {"variables", variables},
    {"pointers", linkedBy([](void** memory, size_t size) { return cudaMalloc(memory, size); })},
    {"pinned-pointers", linkedBy([](void** memory, size_t size) { return cudaMallocHost(memory, size); })},
    {"pool-pointers", linkedBy([](void** memory, size_t size) { return cudaMallocAsync(memory, size, nullptr); })},
    {"host-memory", hostMemory},
    {"allocations", allocations},
    {"nested", nested},
    {"updated", updated},
    {"host-node", hostNode},
    {"stateful", stateful},
    {"clock", [] { launch(capture([] { stamp<<<1, 1, 0, stream>>>(result); })); }},
    {"stale-answer", staleAnswer},
    {"large", large}};

} // namespace

int main(int, char** arguments) {
    MUST(cudaStreamCreate(&stream));
    result = ints(0);
    cases.at(arguments[1])();
    int host[32];
    MUST(cudaMemcpy(host, result, sizeof host, cudaMemcpyDeviceToHost));
    for (int value : host) std::printf("%d ", value);
}
