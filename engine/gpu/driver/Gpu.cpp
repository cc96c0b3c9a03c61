#include "engine/gpu/driver/Gpu.h"

#include <cstdlib>
#include <sstream>

namespace heddle::cuda {
namespace {

int attributeOf(CUdevice device, CUdevice_attribute which) {
    int value = 0;
    CU(cuDeviceGetAttribute, &value, which, device);
    return value;
}

/// All but what concerns tracing. It needs no context.
DeviceInfo describeDevice(int ordinal) {
    CUdevice device = 0;
    CU(cuDeviceGet, &device, ordinal);
    std::array<char, 256> name{};
    CU(cuDeviceGetName, name.data(), name.size() - 1, device);
    DeviceInfo info{.name = name.data(),
                    .capability = 10 * attributeOf(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                                  attributeOf(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
                    .multiprocessors = attributeOf(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)};
    CU(cuDeviceTotalMem, &info.memory.value, device);
    CU(cuDriverGetVersion, &info.driverVersion);
    return info;
}

} // namespace

std::vector<DeviceInfo> listDevices() try {
    int count = 0;
    CU(cuInit, 0);
    CU(cuDeviceGetCount, &count);
    std::vector<DeviceInfo> devices(count);
    for (int ordinal = 0; ordinal < count; ++ordinal) {
        devices[ordinal] = describeDevice(ordinal);
    }
    return devices;
} catch (const DriverError& error) {
    throw Unavailable(fmt::format("There is no usable GPU: {}.", error.what()));
}

void useOnlyDevice(std::uint32_t ordinal) {
    constexpr const char* variable = "CUDA_VISIBLE_DEVICES";
    std::string chosen = std::to_string(ordinal);
    // Selects only among the GPUs that CUDA_VISIBLE_DEVICES already lists. An index past that list leaves no GPU
    // visible.
    if (const char* visible = std::getenv(variable)) {
        std::istringstream entries(visible);
        for (std::uint64_t taken = 0; taken <= ordinal && entries; ++taken) {
            chosen.clear();
            std::getline(entries, chosen, ',');
        }
    }
    setenv(variable, chosen.c_str(), 1);
}

Gpu::Gpu(const std::function<void(const DeviceInfo&)>& beforeContext) try {
    CU(cuDriverGetVersion, &m_info.driverVersion);
    if (m_info.driverVersion < 13000) {
        throw Unavailable(
            fmt::format("The NVIDIA driver supports CUDA {}.{}. Heddle needs 13.0, which is driver 580 or later.",
                        m_info.driverVersion / 1000, m_info.driverVersion % 1000 / 10));
    }
    CU(cuInit, 0);
    m_info = describeDevice(0);
    if (beforeContext) {
        beforeContext(m_info);
    }
    startTracer();
    CU(cuDeviceGet, &m_device, 0);
    CU(cuDevicePrimaryCtxRetain, &m_context, m_device);
    CU(cuCtxSetCurrent, m_context);
    m_stream = makeStream();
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

void Gpu::setTracing(bool on) const {
    if (m_tracer) {
        m_tracer->setEnabled(on);
    }
}

int Gpu::attribute(CUdevice_attribute which) const {
    return attributeOf(m_device, which);
}

void Gpu::synchronize() const {
    CU(cuCtxSynchronize);
}

} // namespace heddle::cuda
