// A while node doubles x on the GPU. A child graph then adds 5 to it.
// Build and run: nvcc -arch=sm_90 program.cu && ./a.out
#include <cstdio>
#include <cstdlib>

void check(cudaError_t error) {
    if (error == cudaSuccess) return;
    printf("CUDA error: %s\n", cudaGetErrorString(error));
    exit(2);
}

__global__ void grow(int* x, int limit, cudaGraphConditionalHandle again) {
    *x *= 2;
    cudaGraphSetConditional(again, *x < limit);
}

__global__ void add(int* x, int amount) { *x += amount; }

int main() {
    int *x, result, limit = 1000, amount = 5;
    check(cudaMalloc(&x, sizeof(int)));
    cudaGraph_t graph, child;
    cudaGraphNode_t start, loop, finish, inner;
    cudaMemsetParams set = {x, 0, 1, sizeof(int), 1, 1};
    check(cudaGraphCreate(&graph, 0));
    check(cudaGraphAddMemsetNode(&start, graph, nullptr, 0, &set));

    // Each launch resets the condition to 1, so the body runs at least once.
    cudaGraphConditionalHandle again;
    check(cudaGraphConditionalHandleCreate(&again, graph, 1,
                                           cudaGraphCondAssignDefault));
    cudaGraphNodeParams params = {cudaGraphNodeTypeConditional};
    params.conditional.handle = again;
    params.conditional.type = cudaGraphCondTypeWhile;
    params.conditional.size = 1;
    check(cudaGraphAddNode(&loop, graph, &start, nullptr, 1, &params));

    // The driver made the body, an empty graph, for us to fill.
    cudaGraph_t body = params.conditional.phGraph_out[0];
    void* growArgs[] = {&x, &limit, &again};
    cudaKernelNodeParams call = {(void*)grow, dim3(1), dim3(1), 0, growArgs};
    check(cudaGraphAddKernelNode(&inner, body, nullptr, 0, &call));

    // A child graph node holds a copy of the graph that it is given.
    void* addArgs[] = {&x, &amount};
    call = {(void*)add, dim3(1), dim3(1), 0, addArgs};
    check(cudaGraphCreate(&child, 0));
    check(cudaGraphAddKernelNode(&inner, child, nullptr, 0, &call));
    check(cudaGraphAddChildGraphNode(&finish, graph, &loop, 1, child));
    check(cudaGraphDestroy(child));

    cudaGraphExec_t exec;
    check(cudaGraphInstantiate(&exec, graph, 0));
    check(cudaGraphLaunch(exec, 0));  // One launch runs all ten rounds.
    check(cudaMemcpy(&result, x, sizeof result, cudaMemcpyDeviceToHost));
    printf("result = %d, expected 1029\n", result);

    check(cudaGraphExecDestroy(exec));
    check(cudaGraphDestroy(graph));
    check(cudaFree(x));
    return result == 1024 + 5 ? 0 : 1;
}
