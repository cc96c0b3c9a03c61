// A user object keeps a buffer alive for as long as a graph can use it.
// Build and run: nvcc -arch=sm_90 program.cu && ./a.out
#include <atomic>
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

// A destructor may not call CUDA, so this one leaves cudaFree to main.
void destructor(void* flag) { *(std::atomic<bool>*)flag = true; }

int main() {
    float* out = filledWith(0);
    float* x = filledWith(1);
    float gain = 2;
    std::atomic<bool> xIsUnused{false};
    cudaUserObject_t object;  // It starts with one reference, which is ours.
    check(cudaUserObjectCreate(&object, &xIsUnused, destructor, 1,
                               cudaUserObjectNoDestructorSync));

    void* args[] = {&x, &out, &gain};
    cudaKernelNodeParams params = {(void*)scale, dim3(1), dim3(256), 0, args};
    cudaGraph_t graph;
    cudaGraphNode_t node;
    cudaGraphExec_t exec;
    check(cudaGraphCreate(&graph, 0));
    check(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &params));
    check(cudaGraphRetainUserObject(graph, object, 1, 0));  // 2 references
    check(cudaGraphInstantiate(&exec, graph, 0));           // 3
    check(cudaGraphDestroy(graph));                         // 2
    check(cudaUserObjectRelease(object, 1));                // 1, held by exec
    float* y = filledWith(10);  // x is alive, so y gets another address.

    float result;
    check(cudaGraphLaunch(exec, 0));
    check(cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost));
    bool keptAlive = !xIsUnused;
    printf("out = %g, expected 2\n", result);

    check(cudaGraphExecDestroy(exec));  // The last reference goes,
    while (!xIsUnused) {}               // and a driver thread tells us.
    for (float* buffer : {x, y, out}) check(cudaFree(buffer));
    return result == 2 * 1 && keptAlive ? 0 : 1;
}
