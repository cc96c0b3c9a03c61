#include <cuda_runtime.h>

struct Pair { float* values; int count; };
__device__ int counter;
__constant__ float scale[4];
extern __shared__ float spare[];

__noinline__ __device__ void tally(int* total) { atomicAdd(total, ++counter); }

extern "C" __global__ void __launch_bounds__(128) __cluster_dims__(2, 1, 1)
scaled(const float* __restrict__ in, Pair out, int* total) {
    __shared__ float tile[128];
    tile[threadIdx.x] = spare[threadIdx.x] = in[threadIdx.x];
    cudaGridDependencySynchronize();
    if (total != nullptr) {
        tally(total);
    }
    out.values[threadIdx.x] = tile[out.count] * scale[1];
}

template <class T> __global__ void negate(T* x) { *x = -*x; }
template __global__ void negate<short>(short*);

extern "C" void launch(cudaStream_t stream, const float* in, size_t count) {}
