#include "engine/cuda/Gpu.h"

namespace heddle::cuda {

Gpu::Gpu() try {
    CU(cuDriverGetVersion, &m_info.driverVersion);
    if (m_info.driverVersion < 13000) {
        throw Unavailable(
            fmt::format("The NVIDIA driver supports CUDA {}.{}. Heddle needs 13.0, which is driver 580 or later.",
                        m_info.driverVersion / 1000, m_info.driverVersion % 1000 / 10));
    }
    CU(cuInit, 0);
    startTracer();
    CU(cuDeviceGet, &m_device, 0);
    CU(cuDevicePrimaryCtxRetain, &m_context, m_device);
    CU(cuCtxSetCurrent, m_context);
    m_stream = makeStream();

    std::array<char, 256> name{};
    CU(cuDeviceGetName, name.data(), name.size() - 1, m_device);
    m_info.name = name.data();
    CU(cuDeviceTotalMem, &m_info.memory.value, m_device);
    m_info.capability = 10 * attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                        attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    m_info.multiprocessors = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
} catch (const DriverError& error) {
    throw Unavailable(fmt::format("There is no usable GPU: {}.", error.what()));
}

void Gpu::startTracer() {
    if (std::getenv("HEDDLE_NO_CUPTI") != nullptr) {
        m_info.tracingProblem = "Tracing is turned off by HEDDLE_NO_CUPTI.";
        return;
    }
    try {
        m_tracer = std::make_unique<Tracer>();
        m_info.cuptiVersion = Tracer::version();
    } catch (const Error& error) {
        m_tracer.reset();
        m_info.tracingProblem = error.what();
    }
}

int Gpu::attribute(CUdevice_attribute which) const {
    int value = 0;
    CU(cuDeviceGetAttribute, &value, which, m_device);
    return value;
}

void Gpu::synchronize() const {
    CU(cuStreamSynchronize, stream());
}

} // namespace heddle::cuda
