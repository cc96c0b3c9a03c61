#pragma once

#include "engine/formats/snapshot/SnapshotFolder.h"
#include "engine/gpu/replay/Digests.h"

namespace heddle::cuda {

/// A page of a snapshot, by its address in the program.
using PageAddress = std::uint64_t;
/// The pages that are not as they were saved.
using ChangedPages = std::map<PageAddress, std::string>;

/// A snapshot's modules and memory on the GPU. It finds what has changed by hashing each page there, so the cost of
/// going back follows what a launch writes.
class SavedMemory {
public:
    /// The addresses must have been reserved. Throws Error, with the sizes if the GPU has too little memory.
    SavedMemory(const Gpu& gpu, const SnapshotFolder& folder);

    /// These throw Error for one that the folder lacks.
    const std::shared_ptr<Module>& module(const std::string& name) const;
    CUdeviceptr addressOf(const Buffer& buffer) const;
    Module& probeKernels() const { return *m_probeKernels; }

    /// Brings all of it back to what was saved, and waits for that.
    void restore();
    /// Enqueues the same for the pages that the last `restore`, or any before it, found changed.
    void rewind() const;
    ChangedPages changedPages();
    std::string savedPage(PageAddress page) const;
    ChangedPages changedByProgram() const;

private:
    struct Page {
        const MemoryRegion* region = nullptr;
        std::uint64_t number = 0;
        CUdeviceptr onGpu = 0;
        std::uint64_t savedHash = 0;
        bool isBackedUp = false;

        PageAddress address() const { return region->address + number * snapshotPageSize; }
        std::uint64_t size() const { return region->sizeOfPage(number); }
    };
    /// Consecutive pages, which have a copy on the GPU.
    struct Backup {
        CUdeviceptr target = 0;
        CUdeviceptr copy = 0;
        std::uint64_t size = 0;
    };

    void place();
    /// Calls `use` for each run of these pages that lies together, with up to a staging buffer of them at a time.
    void forEachRun(std::span<Page* const> pages,
                    const std::function<void(std::span<Page* const>, std::uint64_t size)>& use) const;
    void upload(std::span<Page* const> run, std::uint64_t size, CUdeviceptr to) const;
    std::vector<Page*> findChanged();

    const Gpu& m_gpu;
    const SnapshotFolder& m_folder;
    std::unique_ptr<Module> m_probeKernels = makeProbeKernels(m_gpu);
    Storage m_staging;
    std::map<std::string, std::shared_ptr<Module>> m_modules;
    /// Where each region lies now.
    std::vector<CUdeviceptr> m_starts;
    std::vector<std::unique_ptr<Storage>> m_storage;
    /// By address.
    std::vector<Page> m_pages;
    std::optional<DigestTable> m_digests;
    std::vector<Backup> m_backups;
};

} // namespace heddle::cuda
