// A node update, a graph update, and a change that no update can follow.
// Build and run: nvcc -arch=sm_90 program.cu && ./a.out
#include <cstdio>
#include <cstdlib>

void check(cudaError_t error) {
    if (error == cudaSuccess) return;
    printf("CUDA error: %s\n", cudaGetErrorString(error));
    exit(2);
}

__global__ void scale(int* x, int gain) { x[threadIdx.x] *= gain; }

int main() {
    int *x, *result, gain = 2;
    check(cudaMalloc(&x, 256 * sizeof(int)));
    check(cudaMallocHost(&result, 256 * sizeof(int)));

    void* args[] = {&x, &gain};
    cudaMemsetParams set = {x, 0, 1, sizeof(int), 256, 1};
    cudaKernelNodeParams call = {(void*)scale, dim3(1), dim3(256), 0, args};
    cudaGraph_t graph;
    cudaGraphNode_t fill, scaler, fetch;
    cudaGraphExec_t exec;
    check(cudaGraphCreate(&graph, 0));
    check(cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &set));
    check(cudaGraphAddKernelNode(&scaler, graph, &fill, 1, &call));
    check(cudaGraphAddMemcpyNode1D(&fetch, graph, &scaler, 1, result, x,
                                   256 * sizeof(int), cudaMemcpyDeviceToHost));
    check(cudaGraphInstantiate(&exec, graph, 0));

    bool right = true;
    auto launch = [&](const char* when, int expected) {
        check(cudaGraphLaunch(exec, 0));
        check(cudaStreamSynchronize(0));
        printf("%s: %d, expected %d\n", when, result[0], expected);
        right &= result[0] == expected;
    };
    launch("as instantiated", 1 * 2);

    // A node update changes the executable graph, and leaves the graph alone.
    gain = 5;
    check(cudaGraphExecKernelNodeSetParams(exec, scaler, &call));
    launch("after the node update", 1 * 5);

    // A graph update takes every parameter from the graph, where gain is 2.
    cudaGraphExecUpdateResultInfo info;
    set.value = 3;
    set.width = 128;
    check(cudaGraphMemsetNodeSetParams(fill, &set));
    check(cudaGraphExecUpdate(exec, graph, &info));
    launch("after the graph update", 3 * 2);

    // A new edge is a new topology, which needs cudaGraphInstantiate again.
    check(cudaGraphAddDependencies(graph, &fill, &fetch, nullptr, 1));
    cudaError_t refusal = cudaGraphExecUpdate(exec, graph, &info);
    printf("after a new edge: %s\n", cudaGetErrorName(refusal));
    right &= info.result == cudaGraphExecUpdateErrorTopologyChanged;

    check(cudaGraphExecDestroy(exec));
    check(cudaGraphDestroy(graph));
    check(cudaFree(x));
    check(cudaFreeHost(result));
    return right ? 0 : 1;
}
