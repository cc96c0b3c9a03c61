#include "engine/gpu/execute/Storage.h"

#include "engine/model/BufferData.h"
#include "engine/trace/Summary.h"

namespace heddle::cuda {

Storage::Storage(Bytes size, MemoryKind kind) : m_kind(kind) {
    if (kind == MemoryKind::Pinned) {
        void* host = nullptr;
        CU(cuMemHostAlloc, &host, size.value, CU_MEMHOSTALLOC_DEVICEMAP);
        m_address = reinterpret_cast<CUdeviceptr>(host);
    } else {
        CU(cuMemAlloc, &m_address, size.value);
    }
}

Storage::Storage(Memory& memory, const Buffer& buffer) : m_memory(&memory), m_kind(MemoryKind::Pool) {
    const Allocated& made = memory.allocateBuffer(buffer);
    m_inPool = made.id;
    m_address = made.address;
}

Storage::~Storage() {
    if (m_view) {
        return;
    }
    if (m_kind == MemoryKind::Pinned) {
        CU_RAW(cuMemFreeHost)(host());
    } else if (m_kind == MemoryKind::Pool) {
        m_memory->freeBuffer(m_inPool);
    } else {
        CU_RAW(cuMemFree)(m_address);
    }
}

void Storage::reset(const Document& document, const Buffer& buffer, CUstream stream) {
    std::string pattern;
    if (buffer.file.empty() && buffer.pattern == Pattern::Zeros) {
        CU(cuMemsetD8Async, m_address, 0, buffer.size().value, stream);
    } else {
        pattern.resize(buffer.file.empty() ? buffer.size().value : 0);
        writePattern(buffer, pattern);
        const std::string_view bytes = buffer.file.empty() ? pattern : linkedElements(document, buffer, buffer.file);
        CU(cuMemcpyAsync, m_address, reinterpret_cast<CUdeviceptr>(bytes.data()), bytes.size(), stream);
    }
    CU(cuStreamSynchronize, stream);
    m_hasBeenReset = true;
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
