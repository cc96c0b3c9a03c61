#include <cub/device/device_reduce.cuh>
#include <stdexcept>
#include <string>

// Sums n floats into sum[0].
void reduceSum(cudaStream_t stream, const float* in, float* sum, int n, void* scratch, size_t scratchBytes) {
    size_t needed = 0;
    cub::DeviceReduce::Sum(nullptr, needed, in, sum, n, stream);
    if (needed > scratchBytes) {
        throw std::runtime_error("scratch is too small: the sum needs " + std::to_string(needed) + " bytes");
    }
    if (const cudaError_t error = cub::DeviceReduce::Sum(scratch, needed, in, sum, n, stream)) {
        throw std::runtime_error(cudaGetErrorString(error));
    }
}
