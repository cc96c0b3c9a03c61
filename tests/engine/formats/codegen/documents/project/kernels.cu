#include "params.cuh"

#include <cstdint>

namespace image {

__global__ void scale(Params p) {
    const std::uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
    p.out[i] = p.in[i] * p.gain;
}

} // namespace image

__global__ void __launch_bounds__(128) shift(float* __restrict__ values, float offset) {
    values[blockIdx.x * blockDim.x + threadIdx.x] += offset;
}

extern "C" __global__ void countTurn(int* turns, cudaGraphConditionalHandle loop) {
    cudaGraphSetConditional(loop, ++*turns < 3);
}
