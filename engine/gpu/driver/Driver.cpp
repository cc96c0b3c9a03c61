#include "engine/gpu/driver/Driver.h"

#include <cmath>

namespace heddle::cuda {
namespace {

std::string describeResult(CUresult result, std::string_view call) {
    const char* name = nullptr;
    const char* meaning = nullptr;
    if (CU_RAW(cuGetErrorName)(result, &name) != CUDA_SUCCESS ||
        CU_RAW(cuGetErrorString)(result, &meaning) != CUDA_SUCCESS) {
        return fmt::format("{} failed with error {}", call, static_cast<int>(result));
    }
    return fmt::format("{} failed: {} ({})", call, meaning, name);
}

} // namespace

const Library& driverLibrary() {
    static const Library library =
        Library::fromSystem("libcuda.so.1", "This machine has no NVIDIA driver, so there is no GPU to run on.");
    return library;
}

DriverError::DriverError(CUresult code, std::string_view call) : Error(describeResult(code, call)), result(code) {}

std::string_view faultOf(CUresult result) {
    switch (result) {
    case CUDA_ERROR_ILLEGAL_ADDRESS:
        return "read or wrote an illegal address; check its indexes against the sizes of its buffers";
    case CUDA_ERROR_MISALIGNED_ADDRESS:
        return "used an address that is not a multiple of the element's size";
    case CUDA_ERROR_INVALID_ADDRESS_SPACE:
        return "used an address in the wrong kind of memory; check its indexes against the sizes of its buffers";
    case CUDA_ERROR_ASSERT:
        return "failed an assertion";
    case CUDA_ERROR_LAUNCH_TIMEOUT:
        return "ran past the time limit of a GPU that drives a display";
    case CUDA_ERROR_HARDWARE_STACK_ERROR:
        return "overran its stack";
    case CUDA_ERROR_ILLEGAL_INSTRUCTION:
    case CUDA_ERROR_INVALID_PC:
        return "reached an illegal instruction";
    case CUDA_ERROR_LAUNCH_FAILED:
        return "trapped, or went outside its shared memory";
    default:
        return {};
    }
}

Owned<CUgraph> makeGraph() {
    CUgraph graph = nullptr;
    CU(cuGraphCreate, &graph, 0);
    return Owned<CUgraph>(graph);
}

Owned<CUevent> makeEvent(CUevent_flags flags) {
    CUevent event = nullptr;
    CU(cuEventCreate, &event, flags);
    return Owned<CUevent>(event);
}

Owned<CUstream> makeStream() {
    CUstream stream = nullptr;
    CU(cuStreamCreate, &stream, CU_STREAM_NON_BLOCKING);
    return Owned<CUstream>(stream);
}

std::chrono::nanoseconds timeBetween(CUevent start, CUevent end) {
    float milliseconds = 0;
    CU(cuEventElapsedTime, &milliseconds, start, end);
    return std::chrono::nanoseconds(std::llround(milliseconds * 1e6));
}

} // namespace heddle::cuda
