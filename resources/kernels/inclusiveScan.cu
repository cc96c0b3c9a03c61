#include <cub/device/device_scan.cuh>
#include <stdexcept>
#include <string>

// out[i] = in[0] + ... + in[i].
void inclusiveScan(cudaStream_t stream, const float* in, float* out, int n, void* scratch, size_t scratchBytes) {
    size_t needed = 0;
    cub::DeviceScan::InclusiveSum(nullptr, needed, in, out, n, stream);
    if (needed > scratchBytes) {
        throw std::runtime_error("scratch is too small: the scan needs " + std::to_string(needed) + " bytes");
    }
    if (const cudaError_t error = cub::DeviceScan::InclusiveSum(scratch, needed, in, out, n, stream)) {
        throw std::runtime_error(cudaGetErrorString(error));
    }
}
