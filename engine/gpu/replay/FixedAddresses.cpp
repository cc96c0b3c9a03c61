#include "engine/gpu/replay/FixedAddresses.h"

#include <fmt/format.h>

namespace heddle::cuda {

namespace {

struct Stretch {
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    RegionKind kind = RegionKind::Device;
};

/// The fixed regions, widened to whole steps. Those that then overlap or touch are one, unless `byKind` keeps them
/// apart.
std::vector<Stretch> stretchesOf(const SnapshotIndex& index, std::uint64_t step, bool byKind) {
    std::vector<Stretch> stretches;
    for (const MemoryRegion& region : index.regions) {
        const Stretch next{region.address / step * step, (region.address + region.size.value + step - 1) / step * step,
                           region.kind};
        if (region.isFixed && !stretches.empty() && next.start <= stretches.back().end &&
            (!byKind || next.kind == stretches.back().kind)) {
            stretches.back().end = next.end;
        } else if (region.isFixed) {
            stretches.push_back(next);
        }
    }
    return stretches;
}

} // namespace

void reserveAddresses(const SnapshotIndex& index, const DeviceInfo& device) {
    if (device.capability != index.capability) {
        throw Error(
            fmt::format("The snapshot holds machine code for sm_{}, which the {}, an sm_{}, cannot run. Run it on "
                        "a GPU of that architecture, or take it again here.",
                        index.capability, device.name, device.capability));
    }
    // The driver heeds a wish for an address only in steps of 32 MiB.
    for (const Stretch& stretch : stretchesOf(index, std::uint64_t{32} << 20U, false)) {
        CUdeviceptr given = 0;
        if (CU_RAW(cuMemAddressReserve)(&given, stretch.end - stretch.start, 0, stretch.start, 0) != CUDA_SUCCESS ||
            given != stretch.start) {
            throw NeedsFreshProcess(
                fmt::format("The snapshot needs the addresses from {:#x} to {:#x}, and they were taken in "
                            "each of several GPU processes. Take the snapshot again.",
                            stretch.start, stretch.end));
        }
    }
}

void mapAddresses(const SnapshotIndex& index, const Gpu& gpu) {
    const CUmemLocation device{CU_MEM_LOCATION_TYPE_DEVICE, gpu.device()};
    for (const Stretch& stretch : stretchesOf(index, std::uint64_t{2} << 20U, true)) {
        const std::size_t size = stretch.end - stretch.start;
        CUmemAllocationProp properties{.type = CU_MEM_ALLOCATION_TYPE_PINNED, .location = device};
        std::vector<CUmemAccessDesc> access{{device, CU_MEM_ACCESS_FLAGS_PROT_READWRITE}};
        if (stretch.kind == RegionKind::Host) {
            properties.location = {CU_MEM_LOCATION_TYPE_HOST_NUMA,
                                   std::max(gpu.attribute(CU_DEVICE_ATTRIBUTE_HOST_NUMA_ID), 0)};
            access.push_back({properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE});
        }
        CUmemGenericAllocationHandle memory = 0;
        CU(cuMemCreate, &memory, size, &properties, 0);
        CU(cuMemMap, stretch.start, size, 0, memory, 0);
        CU(cuMemSetAccess, stretch.start, size, access.data(), access.size());
    }
}

} // namespace heddle::cuda
