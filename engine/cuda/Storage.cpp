#include "engine/cuda/Storage.h"

#include "engine/recording/Summary.h"

namespace heddle::cuda {

Storage::Storage(const Gpu& gpu, Bytes size, MemoryKind memory) : m_memory(memory) {
    if (memory == MemoryKind::Pinned) {
        void* host = nullptr;
        CU(cuMemHostAlloc, &host, size.value, CU_MEMHOSTALLOC_DEVICEMAP);
        m_address = reinterpret_cast<CUdeviceptr>(host);
    } else if (memory == MemoryKind::Pool) {
        CU(cuMemAllocAsync, &m_address, size.value, gpu.stream());
        gpu.synchronize();
    } else {
        CU(cuMemAlloc, &m_address, size.value);
    }
}

Storage::~Storage() {
    if (m_memory == MemoryKind::Pinned) {
        CU_RAW(cuMemFreeHost)(host());
    } else {
        CU_RAW(cuMemFree)(m_address);
    }
}

void resetBuffer(const Gpu& gpu, const Buffer& buffer, CUdeviceptr address) {
    std::string bytes;
    if (buffer.pattern == Pattern::Zeros) {
        CU(cuMemsetD8Async, address, 0, buffer.size().value, gpu.stream());
    } else {
        bytes.resize(buffer.size().value);
        writePattern(buffer, bytes);
        CU(cuMemcpyAsync, address, reinterpret_cast<CUdeviceptr>(bytes.data()), bytes.size(), gpu.stream());
    }
    gpu.synchronize();
}

BufferContents readBuffer(const Gpu& gpu, const Buffer& buffer, CUdeviceptr address) {
    std::string bytes(buffer.size().value, '\0');
    CU(cuMemcpyAsync, reinterpret_cast<CUdeviceptr>(bytes.data()), address, bytes.size(), gpu.stream());
    gpu.synchronize();
    return summarise(buffer, bytes);
}

} // namespace heddle::cuda
