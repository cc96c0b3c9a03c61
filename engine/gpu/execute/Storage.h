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
    /// Memory that something else owns: a snapshot, or the module that has a variable.
    struct View {
        CUdeviceptr address = 0;
        MemoryKind kind = MemoryKind::Device;
        std::shared_ptr<void> owner;
    };
    explicit Storage(View view) : m_kind(view.kind), m_address(view.address), m_view(std::move(view)) {}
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
    std::optional<View> m_view;
    AllocationId m_inPool;
    bool m_hasBeenReset = false;
};

/// Waits for the GPU's stream.
BufferContents readBuffer(const Gpu& gpu, const Document& document, const Buffer& buffer, CUdeviceptr address,
                          bool keepWhole);

} // namespace heddle::cuda
