#include "engine/gpu/take/ProgramMemory.h"

#include "engine/base/Error.h"

#include <algorithm>
#include <cstring>
#include <fmt/format.h>

namespace heddle::take {

void ProgramMemory::add(MemoryRegion region, bool joinsNeighbours) {
    const std::uint64_t reach = joinsNeighbours ? 1 : 0;
    std::uint64_t end = region.address + region.size.value;
    for (auto next = m_regions.lower_bound(end + reach); next != m_regions.begin();) {
        const MemoryRegion& other = std::prev(next)->second;
        const std::uint64_t otherEnd = other.address + other.size.value;
        if (otherEnd + reach <= region.address) {
            break;
        }
        if (other.kind != region.kind && (otherEnd == region.address || other.address == end)) {
            --next;
            continue;
        }
        region.address = std::min(region.address, other.address);
        end = std::max(end, otherEnd);
        m_regions.erase(std::prev(next));
    }
    region.size = {end - region.address};
    if (region.size > Bytes{}) {
        m_regions[region.address] = region;
    }
}

const MemoryRegion* ProgramMemory::regionAt(std::uint64_t address) const {
    const auto next = m_regions.upper_bound(address);
    const MemoryRegion* region = next != m_regions.begin() ? &std::prev(next)->second : nullptr;
    return region != nullptr && address - region->address < region->size.value ? region : nullptr;
}

void ProgramMemory::forEachPage(const MemoryRegion& region, const PageVisit& visit) {
    for (std::uint64_t start = 0; start < region.size.value; start += PausedProgram::maxRead) {
        const AddressRange range{region.address + start, {std::min(PausedProgram::maxRead, region.size.value - start)}};
        const auto bytes = m_program.read(region.kind, range);
        if (!bytes) {
            throw Error(
                fmt::format("the program's {} memory at {:#x} cannot be read", spell(region.kind), range.start));
        }
        for (std::uint64_t at = 0; at < bytes->size(); at += snapshotPageSize) {
            visit((start + at) / snapshotPageSize, bytes->substr(at, snapshotPageSize));
        }
    }
}

// Zeros take no room, but counting them takes a pass over the memory, which is spared where all of it would fit.
void ProgramMemory::requireRoom(const std::vector<MemoryRegion*>& regions) {
    const Bytes free = m_writer.freeSpace();
    Bytes needed;
    for (const MemoryRegion* region : regions) {
        needed += region->size;
    }
    if (needed > free) {
        needed = {};
        for (const MemoryRegion* region : regions) {
            forEachPage(*region, [&](std::uint64_t /*number*/, std::string_view bytes) {
                needed += Bytes{isAllZeros(bytes) ? 0 : bytes.size()};
            });
        }
    }
    if (needed > free) {
        throw Error(
            fmt::format("its memory needs {}, and the disk has {} free", formatBytes(needed), formatBytes(free)));
    }
}

void ProgramMemory::followPointers(std::string_view bytes) {
    const std::uint64_t lowest = m_regions.begin()->first;
    const std::uint64_t span = m_regions.rbegin()->first + m_regions.rbegin()->second.size.value - lowest;
    for (const char* at = bytes.data(); at + sizeof lowest <= bytes.data() + bytes.size(); at += sizeof lowest) {
        std::uint64_t word = 0;
        std::memcpy(&word, at, sizeof word);
        if (const MemoryRegion* region = word - lowest < span ? regionAt(word) : nullptr) {
            m_wanted.insert(region->address);
            m_regions[region->address].isFixed = region->kind != RegionKind::Variable;
        }
    }
}

void ProgramMemory::saveBefore(const Progress& progress) {
    Bytes done;
    Bytes known;
    while (!m_wanted.empty()) {
        std::vector<MemoryRegion*> wave;
        for (const std::uint64_t address : std::exchange(m_wanted, {})) {
            if (const MemoryRegion* region = regionAt(address);
                region != nullptr && m_saved.insert(region->address).second) {
                wave.push_back(&m_regions[region->address]);
                known += region->size;
            }
        }
        requireRoom(wave);
        for (MemoryRegion* region : wave) {
            forEachPage(*region, [&](std::uint64_t number, std::string_view bytes) {
                if (const SavedPage page = m_writer.addPage(number, bytes); page.offset) {
                    region->before.push_back(page);
                    followPointers(bytes);
                }
                progress(done += Bytes{bytes.size()}, known);
            });
        }
    }
}

void ProgramMemory::saveAfter() {
    for (const std::uint64_t address : m_saved) {
        MemoryRegion& region = m_regions[address];
        forEachPage(region, [&](std::uint64_t number, std::string_view bytes) {
            if (!m_writer.holds(findPage(region.before, number), bytes)) {
                region.after.push_back(m_writer.addPage(number, bytes));
            }
        });
    }
}

std::vector<MemoryRegion> ProgramMemory::saved() const {
    std::vector<MemoryRegion> regions;
    std::ranges::transform(m_saved, std::back_inserter(regions),
                           [&](std::uint64_t address) { return m_regions.at(address); });
    return regions;
}

} // namespace heddle::take
