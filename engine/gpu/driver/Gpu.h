#pragma once

#include "engine/gpu/driver/Driver.h"
#include "engine/gpu/measure/Tracer.h"
#include "engine/trace/Events.h"

#include <functional>

namespace heddle::cuda {

/// Every visible GPU, in the driver's order, with no context made on any. Throws Error.
std::vector<DeviceInfo> listDevices();
/// Hides all but that one of the visible GPUs from this process. Call it before the driver starts.
void useOnlyDevice(std::uint32_t ordinal);

/// The first visible GPU, with its context current on the constructing thread. It must outlive every other handle.
class Gpu {
public:
    /// Throws Unavailable. `beforeContext` is called once the driver has started, while it has taken few addresses.
    explicit Gpu(const std::function<void(const DeviceInfo&)>& beforeContext = {});

    const DeviceInfo& info() const { return m_info; }
    CUdevice device() const { return m_device; }
    CUcontext context() const { return m_context; }
    CUstream stream() const { return m_stream.get(); }
    /// Null where CUPTI cannot be had; `info` says why.
    Tracer* tracer() const { return m_tracer.get(); }
    /// Does nothing without a tracer.
    void setTracing(bool on) const;

    int attribute(CUdevice_attribute which) const;
    /// Waits for the whole context, since the stream can pass a launch of which a branch is still running.
    void synchronize() const;

private:
    void startTracer();

    CUdevice m_device = 0;
    CUcontext m_context = nullptr;
    DeviceInfo m_info;
    std::unique_ptr<Tracer> m_tracer;
    Owned<CUstream> m_stream;
};

} // namespace heddle::cuda
