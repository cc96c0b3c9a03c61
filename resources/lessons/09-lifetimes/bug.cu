// This program is wrong: it frees a buffer that a graph still points to.
// Build and run: nvcc -arch=sm_90 bug.cu && ./a.out
#include <cstdio>
#include <cstdlib>
#include <vector>

void check(cudaError_t error) {
    if (error == cudaSuccess) return;
    printf("CUDA error: %s\n", cudaGetErrorString(error));
    exit(2);
}

float* filledWith(float value) {
    std::vector<float> host(256, value);
    float* buffer;
    check(cudaMalloc(&buffer, 256 * sizeof(float)));
    check(cudaMemcpy(buffer, host.data(), 256 * sizeof(float),
                     cudaMemcpyHostToDevice));
    return buffer;
}

__global__ void scale(const float* in, float* out, float gain) {
    out[threadIdx.x] = gain * in[threadIdx.x];
}

int main() {
    float* out = filledWith(0);
    float* x = filledWith(1);
    float gain = 2;

    // The node copies the address in x. It does not own the memory.
    void* args[] = {&x, &out, &gain};
    cudaKernelNodeParams params = {(void*)scale, dim3(1), dim3(256), 0, args};
    cudaGraph_t graph;
    cudaGraphNode_t node;
    cudaGraphExec_t exec;
    check(cudaGraphCreate(&graph, 0));
    check(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &params));
    check(cudaGraphInstantiate(&exec, graph, 0));
    check(cudaGraphDestroy(graph));

    printf("x is at %p\n", (void*)x);
    check(cudaFree(x));         // The bug: exec still points to x.
    float* y = filledWith(10);  // The allocator reuses the free address.
    printf("y is at %p\n", (void*)y);

    // No call fails, because the address is valid. It now belongs to y.
    float result;
    check(cudaGraphLaunch(exec, 0));
    check(cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost));
    printf("out = %g, expected 2\n", result);

    check(cudaGraphExecDestroy(exec));
    check(cudaFree(y));
    check(cudaFree(out));
    return result == 2 * 1 ? 0 : 1;
}
