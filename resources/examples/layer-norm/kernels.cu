#include "params.cuh"

#include <cuda_bf16.h>

namespace layers {

__device__ inline float warpSum(float value) {
    for (int lanes = 16; lanes > 0; lanes /= 2) {
        value += __shfl_xor_sync(~0u, value, lanes);
    }
    return value;
}

// One warp gives each row a mean of 0 and a variance of 1, then scales its columns.
template <class T>
__global__ void layerNorm(Params<T> p) {
    const int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
    const int lane = threadIdx.x % 32;
    if (row >= p.shape.rows) {
        return;
    }
    const int n = p.shape.columns;
    const T* in = p.in + row * n;

    float sum = 0;
    for (int i = lane; i < n; i += 32) {
        sum += float(in[i]);
    }
    const float mean = warpSum(sum) / n;

    float squares = 0;
    for (int i = lane; i < n; i += 32) {
        squares += (float(in[i]) - mean) * (float(in[i]) - mean);
    }
    const float scale = rsqrtf(warpSum(squares) / n + p.epsilon);

    for (int i = lane; i < n; i += 32) {
        p.out[row * n + i] = T((float(in[i]) - mean) * scale * p.gain[i] + shift);
    }
}

} // namespace layers
