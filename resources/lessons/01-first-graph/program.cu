// A first graph: fill -> increment -> twice -> copy.
// Build and run: nvcc -arch=sm_90 program.cu && ./a.out
#include <cstdio>
#include <cstdlib>

void check(cudaError_t error) {
    if (error == cudaSuccess) return;
    printf("CUDA error: %s\n", cudaGetErrorString(error));
    exit(2);
}

__global__ void increment(int* x) {
    x[blockIdx.x * blockDim.x + threadIdx.x] += 1;
}

__global__ void twice(int* x) {
    x[blockIdx.x * blockDim.x + threadIdx.x] *= 2;
}

int main() {
    const size_t count = 1024, bytes = count * sizeof(int);
    int *x, *result;
    check(cudaMalloc(&x, bytes));
    check(cudaMallocHost(&result, bytes));

    // Describe the work. Nothing runs yet.
    cudaGraph_t graph;
    cudaGraphNode_t fill, first, second, copy;
    check(cudaGraphCreate(&graph, 0));

    // Destination, pitch, value, element size, width and height.
    cudaMemsetParams set = {x, 0, 3, sizeof(int), count, 1};
    check(cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &set));

    // "&fill, 1" lists the nodes that must end first: those are the edges.
    void* args[] = {&x};
    cudaKernelNodeParams call = {(void*)increment, dim3(4), dim3(256), 0, args};
    check(cudaGraphAddKernelNode(&first, graph, &fill, 1, &call));
    call.func = (void*)twice;
    check(cudaGraphAddKernelNode(&second, graph, &first, 1, &call));
    check(cudaGraphAddMemcpyNode1D(&copy, graph, &second, 1, result, x, bytes,
                                   cudaMemcpyDeviceToHost));

    // Instantiate once. Each launch then runs all four nodes.
    cudaGraphExec_t exec;
    check(cudaGraphInstantiate(&exec, graph, 0));
    check(cudaGraphLaunch(exec, 0));
    check(cudaStreamSynchronize(0));

    bool right = true;
    for (size_t i = 0; i < count; ++i) right &= result[i] == (3 + 1) * 2;
    printf("result = %d, expected 8\n", result[0]);

    check(cudaGraphExecDestroy(exec));
    check(cudaGraphDestroy(graph));
    check(cudaFree(x));
    check(cudaFreeHost(result));
    return right ? 0 : 1;
}
