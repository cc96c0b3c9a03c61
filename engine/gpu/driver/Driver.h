#pragma once

#include "engine/gpu/driver/Toolkit.h"

#include <cuda.h>

#include <chrono>
#include <memory>

namespace heddle::cuda {

const Library& driverLibrary();

class DriverError : public Error {
public:
    DriverError(CUresult code, std::string_view call);

    CUresult result;
};

/// What a kernel did, if this result means that the context is lost for good. Empty otherwise.
std::string_view faultOf(CUresult result);

inline void checkDriver(CUresult result, std::string_view call) {
    if (result != CUDA_SUCCESS) {
        throw DriverError(result, call);
    }
}

} // namespace heddle::cuda

/// The driver's function itself, for a caller that reads the result.
#define CU_RAW(name) HEDDLE_IMPORT(heddle::cuda::driverLibrary(), name)
/// Calls the driver and throws DriverError if it refuses.
#define CU(name, ...) heddle::cuda::checkDriver(CU_RAW(name)(__VA_ARGS__), #name)

namespace heddle::cuda {

/// Results are ignored: destroying fails only once the context is lost, and then the process ends.
struct Destroy {
    void operator()(CUgraph graph) const { CU_RAW(cuGraphDestroy)(graph); }
    void operator()(CUgraphExec executable) const { CU_RAW(cuGraphExecDestroy)(executable); }
    void operator()(CUmodule module) const { CU_RAW(cuModuleUnload)(module); }
    void operator()(CUevent event) const { CU_RAW(cuEventDestroy)(event); }
    void operator()(CUstream stream) const { CU_RAW(cuStreamDestroy)(stream); }
    void operator()(CUmemoryPool pool) const { CU_RAW(cuMemPoolDestroy)(pool); }
    /// Gives up one reference.
    void operator()(CUuserObject object) const { CU_RAW(cuUserObjectRelease)(object, 1); }
};

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroy>;

Owned<CUgraph> makeGraph();
Owned<CUevent> makeEvent(CUevent_flags flags);
Owned<CUstream> makeStream();

/// Of two timed events that the GPU has passed.
std::chrono::nanoseconds timeBetween(CUevent start, CUevent end);

} // namespace heddle::cuda
