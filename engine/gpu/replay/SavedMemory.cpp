#include "engine/gpu/replay/SavedMemory.h"

#include "engine/gpu/replay/FixedAddresses.h"

namespace heddle::cuda {

namespace {

constexpr Bytes stagingSize{std::uint64_t{16} << 20U};

[[noreturn]] void refuseForRoom(const DriverError& error, std::string_view what, Bytes needed, Bytes free) {
    if (error.result != CUDA_ERROR_OUT_OF_MEMORY) {
        throw error;
    }
    throw Error(fmt::format("{} needs {}, and the GPU has {} free.", what, formatBytes(needed), formatBytes(free)));
}

Bytes freeOnGpu() {
    Bytes free;
    std::size_t total = 0;
    CU(cuMemGetInfo, &free.value, &total);
    return free;
}

} // namespace

SavedMemory::SavedMemory(const Gpu& gpu, const SnapshotFolder& folder)
    : m_gpu(gpu), m_folder(folder), m_staging(stagingSize, MemoryKind::Pinned) {
    for (const SavedModule& module : folder.index().modules) {
        m_modules[module.name] =
            std::make_shared<Module>(gpu, LinkedFile{.path = module.name, .contents = folder.module(module)});
    }
    const Bytes free = freeOnGpu();
    try {
        place();
    } catch (const DriverError& error) {
        Bytes needed;
        for (const MemoryRegion& region : folder.index().regions) {
            needed += region.kind == RegionKind::Device ? region.size : Bytes{};
        }
        refuseForRoom(error, "The snapshot", needed, free);
    }
    std::vector<Page*> filled;
    std::vector<DigestedRange> ranges;
    for (Page& page : m_pages) {
        ranges.push_back({page.onGpu, page.size()});
        if (page.region->kind == RegionKind::Variable || findPage(page.region->before, page.number) != nullptr) {
            filled.push_back(&page);
        }
    }
    forEachRun(filled, [&](std::span<Page* const> run, std::uint64_t size) { upload(run, size, run.front()->onGpu); });
    m_digests.emplace(gpu, *m_probeKernels, ranges.size()).add(ranges);
    const std::vector<Digest> digests = m_digests->digestNow();
    for (std::size_t index = 0; index < m_pages.size(); ++index) {
        m_pages[index].savedHash = digests[index].hash;
    }
}

void SavedMemory::place() {
    constexpr std::uint64_t alignment = 512;
    mapAddresses(m_folder.index(), m_gpu);
    for (const MemoryRegion& region : m_folder.index().regions) {
        CUdeviceptr start = region.address;
        if (region.kind == RegionKind::Variable) {
            start = module(region.module)->variable(region.symbol.c_str());
        } else {
            if (!region.isFixed) {
                m_storage.push_back(std::make_unique<Storage>(region.size + Bytes{alignment},
                                                              region.kind == RegionKind::Host ? MemoryKind::Pinned
                                                                                              : MemoryKind::Device));
                start = m_storage.back()->address() + region.address % alignment;
            }
            CU(cuMemsetD8Async, start, 0, region.size.value, m_gpu.stream());
        }
        m_starts.push_back(start);
        for (std::uint64_t number = 0; number < region.pageCount(); ++number) {
            m_pages.push_back({&region, number, start + number * snapshotPageSize});
        }
    }
    m_gpu.synchronize();
}

const std::shared_ptr<Module>& SavedMemory::module(const std::string& name) const {
    const auto found = m_modules.find(name);
    return found != m_modules.end() ? found->second
                                    : throw Error(fmt::format("the snapshot has no module called {}", name));
}

CUdeviceptr SavedMemory::addressOf(const Buffer& buffer) const {
    const std::vector<MemoryRegion>& regions = m_folder.index().regions;
    const std::uint64_t address = buffer.saved.value().address;
    const auto next = std::ranges::upper_bound(regions, address, {}, &MemoryRegion::address);
    if (next == regions.begin() ||
        saturatingSum(address - next[-1].address, buffer.size().value) > next[-1].size.value) {
        throw Error(fmt::format("{} does not lie in the memory that the snapshot holds", buffer.name.text));
    }
    return m_starts[next - regions.begin() - 1] + (address - next[-1].address);
}

void SavedMemory::forEachRun(std::span<Page* const> pages,
                             const std::function<void(std::span<Page* const>, std::uint64_t)>& use) const {
    while (!pages.empty()) {
        std::size_t count = 1;
        std::uint64_t size = pages.front()->size();
        for (; count < pages.size() && pages[count] == pages[count - 1] + 1 &&
               pages[count]->region == pages.front()->region && size < stagingSize.value;
             ++count) {
            size += pages[count]->size();
        }
        use(pages.first(count), size);
        pages = pages.subspan(count);
    }
}

void SavedMemory::upload(std::span<Page* const> run, std::uint64_t size, CUdeviceptr to) const {
    char* next = m_staging.host();
    for (const Page* page : run) {
        m_folder.read(findPage(page->region->before, page->number), {next, page->size()});
        next += page->size();
    }
    CU(cuMemcpyAsync, to, m_staging.address(), size, m_gpu.stream());
    m_gpu.synchronize();
}

std::vector<SavedMemory::Page*> SavedMemory::findChanged() {
    const std::vector<Digest> digests = m_digests.value().digestNow();
    std::vector<Page*> changed;
    for (std::size_t index = 0; index < m_pages.size(); ++index) {
        if (digests[index].hash != m_pages[index].savedHash) {
            changed.push_back(&m_pages[index]);
        }
    }
    return changed;
}

void SavedMemory::restore() {
    std::vector<Page*> pages = findChanged();
    std::erase_if(pages, [](const Page* page) { return page->isBackedUp; });
    Bytes needed;
    for (const Page* page : pages) {
        needed += Bytes{page->size()};
    }
    try {
        if (!pages.empty()) {
            CUdeviceptr copy = m_storage.emplace_back(std::make_unique<Storage>(needed, MemoryKind::Device))->address();
            forEachRun(pages, [&](std::span<Page* const> run, std::uint64_t size) {
                upload(run, size, copy);
                m_backups.push_back({run.front()->onGpu, std::exchange(copy, copy + size), size});
                std::ranges::for_each(run, [](Page* page) { page->isBackedUp = true; });
            });
        }
    } catch (const DriverError& error) {
        refuseForRoom(error, "A copy of the memory that a launch changes", needed, freeOnGpu());
    }
    rewind();
    m_gpu.synchronize();
}

void SavedMemory::rewind() const {
    for (const Backup& backup : m_backups) {
        CU(cuMemcpyAsync, backup.target, backup.copy, backup.size, m_gpu.stream());
    }
}

ChangedPages SavedMemory::changedPages() {
    ChangedPages changed;
    forEachRun(findChanged(), [&](std::span<Page* const> run, std::uint64_t size) {
        CU(cuMemcpyAsync, m_staging.address(), run.front()->onGpu, size, m_gpu.stream());
        m_gpu.synchronize();
        for (const Page* page : run) {
            changed[page->address()].assign(m_staging.host() + (page->onGpu - run.front()->onGpu), page->size());
        }
    });
    return changed;
}

std::string SavedMemory::savedPage(PageAddress page) const {
    const Page& found = *std::ranges::lower_bound(m_pages, page, {}, &Page::address);
    std::string bytes(found.size(), '\0');
    m_folder.read(findPage(found.region->before, found.number), bytes);
    return bytes;
}

ChangedPages SavedMemory::changedByProgram() const {
    ChangedPages changed;
    for (const MemoryRegion& region : m_folder.index().regions) {
        for (const SavedPage& page : region.after) {
            std::string& bytes = changed[region.address + page.number * snapshotPageSize];
            bytes.resize(region.sizeOfPage(page.number));
            m_folder.read(&page, bytes);
        }
    }
    return changed;
}

} // namespace heddle::cuda
