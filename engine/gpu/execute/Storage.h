#pragma once

#include "engine/gpu/execute/Memory.h"

namespace heddle::cuda {

/// Device, pinned or pool memory. Every kind has one address that both the driver and kernels take.
class Storage {
public:
    /// Device or pinned.
    Storage(Bytes size, MemoryKind kind);
    /// From the buffer pool.
    Storage(Memory& memory, const Buffer& buffer);
    /// A view of a snapshot's memory.
    Storage(CUdeviceptr address, MemoryKind kind) : m_kind(kind), m_address(address), m_isView(true) {}
    Storage(const Storage&) = delete;
    Storage& operator=(const Storage&) = delete;
    ~Storage();

    CUdeviceptr address() const { return m_address; }
    /// Null unless pinned.
    char* host() const { return m_kind == MemoryKind::Pinned ? reinterpret_cast<char*>(m_address) : nullptr; }

    /// Writes the buffer's starting contents, and waits for the stream.
    void reset(const Document& document, const Buffer& buffer, CUstream stream);
    bool hasBeenReset() const { return m_hasBeenReset; }

private:
    Memory* m_memory = nullptr;
    MemoryKind m_kind;
    CUdeviceptr m_address = 0;
    bool m_isView = false;
    AllocationId m_inPool;
    bool m_hasBeenReset = false;
};

/// Waits for the GPU's stream.
BufferContents readBuffer(const Gpu& gpu, const Document& document, const Buffer& buffer, CUdeviceptr address,
                          bool keepWhole);

} // namespace heddle::cuda
