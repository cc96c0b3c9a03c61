#include "engine/gpu/replay/Digests.h"

namespace heddle::cuda {

namespace {

constexpr unsigned digestThreads = 256;

/// Its two structs are DigestedRange and Digest.
constexpr const char* probeSource = R"(
using Word = unsigned long long;
struct Range { const unsigned char* start; Word size, exponent, elementBits; };
struct Digest { Word hash, nans[2], infinities, nanSeen, infinitySeen; };

__device__ Word wordAt(const Range& range, Word index) {
    if ((Word)range.start % 8 == 0 && 8 * index + 8 <= range.size) return ((const Word*)range.start)[index];
    Word word = 0;
    for (Word at = 8 * index; at < 8 * index + 8 && at < range.size; ++at) word |= (Word)range.start[at] << at % 8 * 8;
    return word;
}

extern "C" __global__ void heddleDigest(const Range* ranges, Digest* digests) {
    const Range range = ranges[blockIdx.x];
    Digest& digest = digests[blockIdx.x];
    const Word fraction = (range.exponent & -range.exponent) - 1;
    Word hash = 0, evenNans = 0, oddNans = 0, infinities = 0;
    for (Word index = blockIdx.y * blockDim.x + threadIdx.x; 8 * index < range.size; index += gridDim.y * blockDim.x) {
        const Word word = wordAt(range, index);
        Word mixed = (word ^ (index + 1) * 0x9e3779b97f4a7c15) * 0xbf58476d1ce4e5b9;
        mixed = (mixed ^ mixed >> 31) * 0x94d049bb133111eb;
        hash += mixed ^ mixed >> 29;
        for (unsigned shift = 0; range.exponent != 0 && shift < 64; shift += range.elementBits) {
            if ((word >> shift & range.exponent) != range.exponent) continue;
            if ((word >> shift & fraction) == 0) ++infinities;
            else if (shift & range.elementBits) ++oddNans;
            else ++evenNans;
        }
    }
    for (int step = 16; step > 0; step /= 2) hash += __shfl_down_sync(~0u, hash, step);
    if (threadIdx.x % 32 == 0) atomicAdd(&digest.hash, hash);
    Word now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    if (evenNans + oddNans > 0) {
        atomicAdd(&digest.nans[0], evenNans);
        atomicAdd(&digest.nans[1], oddNans);
        atomicMax(&digest.nanSeen, ~now);
    }
    if (infinities > 0) {
        atomicAdd(&digest.infinities, infinities);
        atomicMax(&digest.infinitySeen, ~now);
    }
}

extern "C" __global__ void heddleMark(volatile unsigned* mark, unsigned value) {
    *mark = value;
    __threadfence_system();
}
)";

} // namespace

DigestedRange DigestedRange::of(const Buffer& buffer, CUdeviceptr address) {
    const std::uint64_t exponent = buffer.type == ElementType::F16    ? 0x7c00
                                   : buffer.type == ElementType::BF16 ? 0x7f80
                                   : buffer.type == ElementType::F32  ? 0x7f800000
                                   : buffer.type == ElementType::F64  ? 0x7ff0000000000000
                                                                      : 0;
    return {address, buffer.size().value, exponent, 8 * sizeOf(buffer.type).value};
}

std::unique_ptr<Module> makeProbeKernels(const Gpu& gpu) {
    return std::make_unique<Module>(gpu, Code{probeSource}, "");
}

DigestTable::DigestTable(const Gpu& gpu, Module& probeKernels, std::size_t capacity)
    : m_gpu(gpu),
      m_kernel(probeKernels.function("heddleDigest")),
      m_deviceRanges(Bytes{sizeof(DigestedRange)} * (capacity + 1), MemoryKind::Device),
      m_digests(Bytes{sizeof(Digest)} * (capacity + 1), MemoryKind::Device) {}

std::size_t DigestTable::add(std::span<const DigestedRange> ranges) {
    m_ranges.insert(m_ranges.end(), ranges.begin(), ranges.end());
    return m_ranges.size() - ranges.size();
}

std::size_t DigestTable::add(std::span<const DigestedRange> ranges, NodeChain& chain) {
    const std::size_t first = add(ranges);
    if (!ranges.empty()) {
        CUdeviceptr from = m_deviceRanges.address() + first * sizeof(DigestedRange);
        CUdeviceptr to = m_digests.address() + first * sizeof(Digest);
        const std::uint64_t largest = std::ranges::max(ranges, {}, &DigestedRange::size).size;
        chain.launch(m_kernel, {ranges.size(), std::min<std::uint64_t>(largest / 32768 + 1, 1024)}, digestThreads,
                     {&from, &to});
    }
    return first;
}

void DigestTable::reset() {
    if (std::exchange(m_uploaded, m_ranges.size()) != m_ranges.size()) {
        CU(cuMemcpyHtoDAsync, m_deviceRanges.address(), m_ranges.data(), std::span(m_ranges).size_bytes(),
           m_gpu.stream());
    }
    CU(cuMemsetD8Async, m_digests.address(), 0, (m_ranges.size() + 1) * sizeof(Digest), m_gpu.stream());
}

std::vector<Digest> DigestTable::read() const {
    std::vector<Digest> digests(m_ranges.size() + 1);
    CU(cuMemcpyDtoHAsync, digests.data(), m_digests.address(), std::span(digests).size_bytes(), m_gpu.stream());
    m_gpu.synchronize();
    digests.pop_back();
    return digests;
}

std::vector<Digest> DigestTable::digestNow() {
    reset();
    CUdeviceptr from = m_deviceRanges.address();
    CUdeviceptr to = m_digests.address();
    std::array<void*, 2> arguments{&from, &to};
    if (!m_ranges.empty()) {
        CU(cuLaunchKernel, m_kernel, m_ranges.size(), 1, 1, digestThreads, 1, 1, 0, m_gpu.stream(), arguments.data(),
           nullptr);
    }
    return read();
}

} // namespace heddle::cuda
