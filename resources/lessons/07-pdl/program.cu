// Programmatic dependent launch: consume starts before produce has ended.
// Build and run: nvcc -arch=sm_90 program.cu && ./a.out
#include <cstdio>
#include <cstdlib>

void check(cudaError_t error) {
    if (error == cudaSuccess) return;
    printf("CUDA error: %s\n", cudaGetErrorString(error));
    exit(2);
}

// Each __nanosleep stands in for real work.
__global__ void produce(float* out) {
    __nanosleep(20000);
    cudaTriggerProgrammaticLaunchCompletion();  // consume may start now.
    __nanosleep(100000);
    out[threadIdx.x] = 7;
}

__global__ void consume(const float* in, float* out) {
    __nanosleep(30000);               // Work that does not need `in` overlaps.
    cudaGridDependencySynchronize();  // Waits until produce has ended.
    out[threadIdx.x] = in[threadIdx.x];
}

int main() {
    float *x, *y;
    check(cudaMalloc(&x, 256 * sizeof(float)));
    check(cudaMalloc(&y, 256 * sizeof(float)));
    check(cudaMemset(x, 0, 256 * sizeof(float)));

    void* args[] = {&x, &y};  // produce takes only the first.
    cudaKernelNodeParams write = {(void*)produce, dim3(1), dim3(256), 0, args};
    cudaKernelNodeParams read = {(void*)consume, dim3(1), dim3(256), 0, args};
    cudaGraph_t graph;
    cudaGraphNode_t producer, consumer;
    check(cudaGraphCreate(&graph, 0));
    check(cudaGraphAddKernelNode(&producer, graph, nullptr, 0, &write));
    check(cudaGraphAddKernelNode(&consumer, graph, nullptr, 0, &read));

    // The port makes the trigger start consume. The type makes its wait work.
    cudaGraphEdgeData edge = {};
    edge.from_port = cudaGraphKernelNodePortProgrammatic;
    edge.type = cudaGraphDependencyTypeProgrammatic;
    check(cudaGraphAddDependencies(graph, &producer, &consumer, &edge, 1));

    cudaGraphExec_t exec;
    float result;
    check(cudaGraphInstantiate(&exec, graph, 0));
    check(cudaGraphLaunch(exec, 0));
    check(cudaMemcpy(&result, y, sizeof result, cudaMemcpyDeviceToHost));
    printf("y = %g, expected 7\n", result);

    check(cudaGraphExecDestroy(exec));
    check(cudaGraphDestroy(graph));
    check(cudaFree(x));
    check(cudaFree(y));
    return result == 7 ? 0 : 1;
}
