#include <cub/device/device_radix_sort.cuh>
#include <stdexcept>
#include <string>

// Sorts n floats into ascending order. The two buffers must not overlap.
void sortKeys(cudaStream_t stream, const float* in, float* out, int n, void* scratch, size_t scratchBytes) {
    size_t needed = 0;
    cub::DeviceRadixSort::SortKeys(nullptr, needed, in, out, n, 0, 32, stream);
    if (needed > scratchBytes) {
        throw std::runtime_error("scratch is too small: the sort needs " + std::to_string(needed) + " bytes");
    }
    if (const cudaError_t error = cub::DeviceRadixSort::SortKeys(scratch, needed, in, out, n, 0, 32, stream)) {
        throw std::runtime_error(cudaGetErrorString(error));
    }
}
