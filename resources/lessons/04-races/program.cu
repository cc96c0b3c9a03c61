// A race between two nodes, and the edge that cures it.
// Build and run: nvcc -arch=sm_90 program.cu && ./a.out
#include <cstdio>
#include <cstdlib>

void check(cudaError_t error) {
    if (error == cudaSuccess) return;
    printf("CUDA error: %s\n", cudaGetErrorString(error));
    exit(2);
}

__global__ void produce(float* out) {
    __nanosleep(200000);  // Stands in for real work.
    out[threadIdx.x] = 7;
}

__global__ void consume(const float* in, float* out) {
    out[threadIdx.x] = in[threadIdx.x];
}

// Clears x, launches the graph as it now is, and gives what consume read.
float run(cudaGraph_t graph, float* x, float* y) {
    cudaGraphExec_t exec;
    float result;
    check(cudaMemset(x, 0, 256 * sizeof(float)));
    check(cudaGraphInstantiate(&exec, graph, 0));
    check(cudaGraphLaunch(exec, 0));
    check(cudaMemcpy(&result, y, sizeof result, cudaMemcpyDeviceToHost));
    check(cudaGraphExecDestroy(exec));
    return result;
}

int main() {
    float *x, *y;
    check(cudaMalloc(&x, 256 * sizeof(float)));
    check(cudaMalloc(&y, 256 * sizeof(float)));

    void* args[] = {&x, &y};  // produce takes only the first.
    cudaKernelNodeParams write = {(void*)produce, dim3(1), dim3(256), 0, args};
    cudaKernelNodeParams read = {(void*)consume, dim3(1), dim3(256), 0, args};
    cudaGraph_t graph;
    cudaGraphNode_t producer, consumer;
    check(cudaGraphCreate(&graph, 0));
    check(cudaGraphAddKernelNode(&producer, graph, nullptr, 0, &write));
    check(cudaGraphAddKernelNode(&consumer, graph, nullptr, 0, &read));

    // The driver does not know that both nodes use x, and reports no error.
    printf("without the edge: %g, which may be 0 or 7\n", run(graph, x, y));

    // One edge, of the default type. Now consume starts after produce ends.
    check(cudaGraphAddDependencies(graph, &producer, &consumer, nullptr, 1));
    float result = run(graph, x, y);
    printf("with the edge: %g, expected 7\n", result);

    check(cudaGraphDestroy(graph));
    check(cudaFree(x));
    check(cudaFree(y));
    return result == 7 ? 0 : 1;
}
