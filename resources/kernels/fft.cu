#include <cufft.h>
#include <map>
#include <stdexcept>
#include <string>

// Forward transforms of `batch` signals, each of `points` complex numbers. A number is two floats: real, imaginary.
void fft(cudaStream_t stream, const float* in, float* out, int points, int batch, void* scratch, size_t scratchBytes) {
    const auto check = [](cufftResult result) {
        if (result != CUFFT_SUCCESS) {
            throw std::runtime_error("cuFFT failed with cufftResult " + std::to_string(result));
        }
    };
    // A plan must outlive the graphs that were captured with it.
    static std::map<std::pair<int, int>, cufftHandle> plans;
    size_t needed = 0;
    if (plans.count({points, batch}) == 0) {
        cufftHandle made = 0;
        check(cufftCreate(&made));
        check(cufftSetAutoAllocation(made, 0));
        check(cufftMakePlan1d(made, points, CUFFT_C2C, batch, &needed));
        plans[{points, batch}] = made;
    }
    const cufftHandle plan = plans[{points, batch}];
    check(cufftGetSize(plan, &needed));
    if (needed > scratchBytes) {
        throw std::runtime_error("scratch is too small: the transform needs " + std::to_string(needed) + " bytes");
    }
    check(cufftSetWorkArea(plan, scratch));
    check(cufftSetStream(plan, stream));
    check(cufftExecC2C(plan, (cufftComplex*)in, (cufftComplex*)out, CUFFT_FORWARD));
}
