#include "engine/gpu/measure/Stamps.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace heddle::cuda {
namespace {

/// As the device code below lays it out. Zero means "not yet" in every word, so a minimum is kept inverted.
struct Slot {
    std::uint64_t gridIdPlusOne;
    std::uint64_t trigger;
    std::uint64_t waitStart;
    std::uint64_t invertedWaitEnd;
};

struct TableSwitch {
    CUdeviceptr table = 0;
    std::uint64_t mask = 0;
};

constexpr const char* collectorSymbol = "heddleCollect";

constexpr const char* clockSource = R"(
static __device__ __forceinline__ unsigned long long heddleNow() {
    unsigned long long time;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time) :: "memory");
    return time;
}
)";

// Thread 0 writes the stamp for its block, then reconverges with its warp, which would otherwise run the rest of the
// kernel divergently. A wait of under a microsecond counts as no wait.
constexpr const char* wrapperSource = R"(
extern "C" { __constant__ unsigned long long heddleStamps[2]; }
#if __CUDA_ARCH__ >= 900
static __device__ __forceinline__ bool heddleLeads() {
    return (threadIdx.x | threadIdx.y | threadIdx.z) == 0;
}
static __device__ __forceinline__ void heddleStamp(int word, unsigned long long value) {
    unsigned long long key;
    asm volatile("mov.u64 %0, %%gridid;" : "=l"(key));
    ++key;
    #pragma unroll 1
    for (int probe = 0; probe < 16; ++probe) {
        unsigned long long* slot = (unsigned long long*)heddleStamps[0] + 4 * ((key + probe) & heddleStamps[1]);
        const unsigned long long owner = atomicCAS(slot, 0, key);
        if (owner == 0 || owner == key) {
            atomicMax(slot + word, value);
            return;
        }
    }
}
static __device__ __forceinline__ void heddleTrigger() {
    cudaTriggerProgrammaticLaunchCompletion();
    if (heddleStamps[0] == 0) return;
    const unsigned together = __activemask();
    if (heddleLeads()) heddleStamp(1, heddleNow());
    __syncwarp(together);
}
static __device__ __forceinline__ void heddleWait() {
    const unsigned long long start = heddleStamps[0] != 0 ? heddleNow() : 0;
    cudaGridDependencySynchronize();
    if (heddleStamps[0] == 0) return;
    const unsigned long long end = heddleNow();
    const unsigned together = __activemask();
    if (heddleLeads()) {
        if (end - start > 1000) heddleStamp(2, start);
        heddleStamp(3, ~end);
    }
    __syncwarp(together);
}
#define cudaTriggerProgrammaticLaunchCompletion heddleTrigger
#define cudaGridDependencySynchronize heddleWait
#endif
)";

constexpr const char* collectorSource = R"(
extern "C" __global__ void heddleCollect(unsigned long long* table, unsigned long long* copy, unsigned long long words) {
    const unsigned long long now = heddleNow();
    for (unsigned long long word = threadIdx.x; word < words; word += blockDim.x) {
        copy[word] = table[word];
        table[word] = 0;
    }
    if (threadIdx.x == 0) copy[words] = now;
}
)";

} // namespace

std::string stampPrelude(Stamping stamping) {
    return stamping == Stamping::On ? std::string(clockSource) + wrapperSource : "";
}

std::unique_ptr<Module> makeStampCollector(const Gpu& gpu) {
    return std::make_unique<Module>(gpu, Code{collectorSource}, clockSource);
}

StampTable::StampTable(const Gpu& gpu, Module& collector, const Module& stamping, std::size_t kernels)
    : m_gpu(gpu),
      m_collect(collector.function(collectorSymbol)),
      m_switch(stamping.variable("heddleStamps")),
      m_slots(std::bit_ceil(2 * kernels + 256)),
      m_table({m_slots * sizeof(Slot)}, MemoryKind::Device),
      m_copy({(m_slots + 1) * sizeof(Slot)}, MemoryKind::Pinned) {
    const TableSwitch on{m_table.address(), m_slots - 1};
    CU(cuMemcpyHtoDAsync, m_switch, &on, sizeof on, gpu.stream());
    collect();
    gpu.synchronize();
}

StampTable::~StampTable() {
    const TableSwitch off;
    CU_RAW(cuMemcpyHtoDAsync)(m_switch, &off, sizeof off, m_gpu.stream());
    CU_RAW(cuStreamSynchronize)(m_gpu.stream());
}

void StampTable::collect() {
    CUdeviceptr table = m_table.address();
    CUdeviceptr copy = m_copy.address();
    std::uint64_t words = m_slots * sizeof(Slot) / sizeof(std::uint64_t);
    std::array<void*, 3> arguments{&table, &copy, &words};
    CU(cuLaunchKernel, m_collect, 1, 1, 1, 256, 1, 1, 0, m_gpu.stream(), arguments.data(), nullptr);
}

std::unordered_map<std::uint64_t, KernelStamps> StampTable::read(std::vector<Activity>& activities) const {
    const auto own = std::ranges::find(activities, collectorSymbol, &Activity::symbol);
    if (own == activities.end()) {
        return {};
    }
    const std::span slots(reinterpret_cast<const Slot*>(m_copy.host()), m_slots);
    std::uint64_t clock = 0;
    std::memcpy(&clock, m_copy.host() + slots.size_bytes(), sizeof clock);
    const auto convert = [clock, anchor = own->start](std::uint64_t time) {
        return anchor - Nanoseconds(clock - time);
    };
    activities.erase(own);

    std::unordered_map<std::uint64_t, KernelStamps> stamps;
    for (const Slot& slot : slots) {
        if (slot.trigger != 0) {
            stamps[slot.gridIdPlusOne - 1].trigger = convert(slot.trigger);
        }
        if (slot.invertedWaitEnd != 0) {
            const std::uint64_t end = ~slot.invertedWaitEnd;
            KernelStamps& kernel = stamps[slot.gridIdPlusOne - 1];
            kernel.waitStart = convert(slot.waitStart != 0 ? std::min(slot.waitStart, end) : end);
            kernel.waitEnd = convert(end);
        }
    }
    return stamps;
}

} // namespace heddle::cuda
