// Graph memory stays mapped until a trim. A pool keeps up to its threshold.
// Build and run: nvcc -arch=sm_90 program.cu && ./a.out
#include <cstdint>
#include <cstdio>
#include <cstdlib>

void check(cudaError_t error) {
    if (error == cudaSuccess) return;
    printf("CUDA error: %s\n", cudaGetErrorString(error));
    exit(2);
}

__global__ void fill(float* scratch) {
    scratch[blockIdx.x * blockDim.x + threadIdx.x] = 1;
}

int main() {
    cudaMemAllocNodeParams memory = {};
    memory.poolProps.allocType = cudaMemAllocationTypePinned;
    memory.poolProps.location = {cudaMemLocationTypeDevice, 0};
    memory.bytesize = 64 << 20;
    void* args[] = {&memory.dptr};  // Adding an alloc node sets dptr.
    cudaKernelNodeParams call = {(void*)fill, dim3(65536), dim3(256), 0, args};

    // b is allocated after a is freed, so the two can share their memory.
    cudaGraph_t graph;
    cudaGraphNode_t allocA, useA, freeA, allocB, useB, freeB;
    check(cudaGraphCreate(&graph, 0));
    check(cudaGraphAddMemAllocNode(&allocA, graph, nullptr, 0, &memory));
    check(cudaGraphAddKernelNode(&useA, graph, &allocA, 1, &call));
    check(cudaGraphAddMemFreeNode(&freeA, graph, &useA, 1, memory.dptr));
    check(cudaGraphAddMemAllocNode(&allocB, graph, &freeA, 1, &memory));
    check(cudaGraphAddKernelNode(&useB, graph, &allocB, 1, &call));
    check(cudaGraphAddMemFreeNode(&freeB, graph, &useB, 1, memory.dptr));

    cudaGraphExec_t exec;
    check(cudaGraphInstantiate(&exec, graph, 0));
    check(cudaGraphLaunch(exec, 0));
    check(cudaStreamSynchronize(0));
    check(cudaGraphExecDestroy(exec));
    check(cudaGraphDestroy(graph));

    uint64_t used, trimmed;
    const auto counter = cudaGraphMemAttrUsedMemCurrent;
    check(cudaDeviceGetGraphMemAttribute(0, counter, &used));
    check(cudaDeviceGraphMemTrim(0));
    check(cudaDeviceGetGraphMemAttribute(0, counter, &trimmed));
    printf("graph memory: %zu MiB, expected 64\n", used >> 20);
    printf("after the trim: %zu MiB, expected 0\n", trimmed >> 20);

    // With the default threshold of 0, synchronising would empty the pool.
    cudaMemPool_t pool;
    uint64_t threshold = UINT64_MAX, kept;
    void* buffer;
    check(cudaDeviceGetDefaultMemPool(&pool, 0));
    check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold,
                                  &threshold));
    check(cudaMallocAsync(&buffer, 48 << 20, 0));
    check(cudaFreeAsync(buffer, 0));
    check(cudaStreamSynchronize(0));
    check(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReservedMemCurrent,
                                  &kept));
    printf("the pool keeps %zu MiB, expected at least 48\n", kept >> 20);
    return used == 64 << 20 && trimmed == 0 && kept >= 48 << 20 ? 0 : 1;
}
