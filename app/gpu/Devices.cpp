#include "app/gpu/Devices.h"

#include "engine/cuda/Driver.h"

#include <array>
#include <cstdlib>
#include <sstream>

namespace heddle::cuda {
namespace {

DeviceInfo describeDevice(int ordinal) {
    CUdevice device = 0;
    CU(cuDeviceGet, &device, ordinal);
    const auto attribute = [device](CUdevice_attribute which) {
        int value = 0;
        CU(cuDeviceGetAttribute, &value, which, device);
        return value;
    };
    std::array<char, 256> name{};
    CU(cuDeviceGetName, name.data(), name.size() - 1, device);
    DeviceInfo info{.name = name.data(),
                    .capability = 10 * attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                                  attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
                    .multiprocessors = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)};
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
    // A scheduler's choice is narrowed, never widened: past its end, no GPU is left.
    if (const char* visible = std::getenv(variable)) {
        std::istringstream entries(visible);
        for (std::uint64_t taken = 0; taken <= ordinal && entries; ++taken) {
            chosen.clear();
            std::getline(entries, chosen, ',');
        }
    }
    setenv(variable, chosen.c_str(), 1);
}

} // namespace heddle::cuda
