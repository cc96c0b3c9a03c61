#pragma once

#include "engine/cuda/Gpu.h"

namespace heddle::cuda {

/// Device, pinned or pool memory. Every kind has one address that both the driver and kernels take.
class Storage {
public:
    Storage(const Gpu& gpu, Bytes size, MemoryKind memory);
    Storage(const Storage&) = delete;
    Storage& operator=(const Storage&) = delete;
    ~Storage();

    CUdeviceptr address() const { return m_address; }
    /// Null unless pinned.
    char* host() const { return m_memory == MemoryKind::Pinned ? reinterpret_cast<char*>(m_address) : nullptr; }

private:
    CUdeviceptr m_address = 0;
    MemoryKind m_memory;
};

/// These two wait for the GPU's stream.
void resetBuffer(const Gpu& gpu, const Document& document, const Buffer& buffer, CUdeviceptr address);
BufferContents readBuffer(const Gpu& gpu, const Document& document, const Buffer& buffer, CUdeviceptr address,
                          bool keepWhole);

} // namespace heddle::cuda
