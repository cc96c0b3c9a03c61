#include "engine/cuda/Storage.h"

#include "engine/files/BufferData.h"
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

void resetBuffer(const Gpu& gpu, const Document& document, const Buffer& buffer, CUdeviceptr address) {
    std::string pattern;
    if (buffer.file.empty() && buffer.pattern == Pattern::Zeros) {
        CU(cuMemsetD8Async, address, 0, buffer.size().value, gpu.stream());
    } else {
        pattern.resize(buffer.file.empty() ? buffer.size().value : 0);
        writePattern(buffer, pattern);
        const std::string_view bytes = buffer.file.empty() ? pattern : linkedElements(document, buffer, buffer.file);
        CU(cuMemcpyAsync, address, reinterpret_cast<CUdeviceptr>(bytes.data()), bytes.size(), gpu.stream());
    }
    gpu.synchronize();
}

BufferContents readBuffer(const Gpu& gpu, const Document& document, const Buffer& buffer, CUdeviceptr address,
                          bool keepWhole) {
    std::string bytes(buffer.size().value, '\0');
    CU(cuMemcpyAsync, reinterpret_cast<CUdeviceptr>(bytes.data()), address, bytes.size(), gpu.stream());
    gpu.synchronize();
    BufferContents contents = summarise(buffer, bytes, keepWhole);
    if (!buffer.reference.empty()) {
        contents.reference = compareElements(buffer, bytes, linkedElements(document, buffer, buffer.reference));
    }
    return contents;
}

} // namespace heddle::cuda
