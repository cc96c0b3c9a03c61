// Fork and join: blur and sharpen may run together, between load and merge.
// Build and run: nvcc -arch=sm_90 program.cu && ./a.out
#include <cstdio>
#include <cstdlib>
#include <vector>

void check(cudaError_t error) {
    if (error == cudaSuccess) return;
    printf("CUDA error: %s\n", cudaGetErrorString(error));
    exit(2);
}

__global__ void filter(const float* in, float* out) {
    out[threadIdx.x] = in[threadIdx.x] + 1;
}

__global__ void merge(const float* a, const float* b, float* out) {
    out[threadIdx.x] = a[threadIdx.x] + b[threadIdx.x];
}

// Adds a kernel node, with an edge from each node in `after`.
cudaGraphNode_t addKernel(cudaGraph_t graph, void* kernel,
                          std::vector<void*> args,
                          std::vector<cudaGraphNode_t> after) {
    cudaKernelNodeParams params = {kernel, dim3(1), dim3(256), 0, args.data()};
    cudaGraphNode_t node;
    check(cudaGraphAddKernelNode(&node, graph, after.data(), after.size(),
                                 &params));
    return node;
}

int main() {
    float *input, *image, *soft, *sharp, *output;
    for (float** buffer : {&input, &image, &soft, &sharp, &output}) {
        check(cudaMalloc(buffer, 256 * sizeof(float)));
        check(cudaMemset(*buffer, 0, 256 * sizeof(float)));
    }
    cudaGraph_t graph;
    check(cudaGraphCreate(&graph, 0));
    auto load = addKernel(graph, (void*)filter, {&input, &image}, {});

    // The fork: two nodes depend on load, and neither on the other.
    auto blur = addKernel(graph, (void*)filter, {&image, &soft}, {load});
    auto sharpen = addKernel(graph, (void*)filter, {&image, &sharp}, {load});

    // The join: merge waits for both, so the slower one sets the pace.
    addKernel(graph, (void*)merge, {&soft, &sharp, &output}, {blur, sharpen});

    cudaGraphExec_t exec;
    float result;
    check(cudaGraphInstantiate(&exec, graph, 0));
    check(cudaGraphLaunch(exec, 0));
    check(cudaMemcpy(&result, output, sizeof result, cudaMemcpyDeviceToHost));
    printf("output = %g, expected 4\n", result);

    check(cudaGraphExecDestroy(exec));
    check(cudaGraphDestroy(graph));
    for (float* buffer : {input, image, soft, sharp, output})
        check(cudaFree(buffer));
    return result == (0 + 1 + 1) + (0 + 1 + 1) ? 0 : 1;
}
