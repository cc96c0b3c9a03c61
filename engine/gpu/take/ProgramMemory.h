#pragma once

#include "engine/gpu/take/PausedProgram.h"

#include <functional>
#include <map>
#include <set>

namespace heddle::take {

/// The memory of a paused program. It saves the regions that are wanted, and those that they point into.
class ProgramMemory {
public:
    using Progress = std::function<void(Bytes done, Bytes known)>;

    ProgramMemory(PausedProgram& program, SnapshotWriter& writer) : m_program(program), m_writer(writer) {}

    /// It is joined with those of its kind that it overlaps, and if `joinsNeighbours`, that it touches.
    void add(MemoryRegion region, bool joinsNeighbours = false);
    /// Null if the address is in none.
    const MemoryRegion* regionAt(std::uint64_t address) const;
    void want(std::uint64_t address) { m_wanted.insert(address); }

    /// Throws Error if the disk lacks the room, before it writes what does not fit.
    void saveBefore(const Progress& progress);
    void saveAfter();
    /// Those that were saved, by address.
    std::vector<MemoryRegion> saved() const;

private:
    using PageVisit = std::function<void(std::uint64_t number, std::string_view bytes)>;

    void forEachPage(const MemoryRegion& region, const PageVisit& visit);
    void requireRoom(const std::vector<MemoryRegion*>& regions);
    void followPointers(std::string_view bytes);

    PausedProgram& m_program;
    SnapshotWriter& m_writer;
    /// By address.
    std::map<std::uint64_t, MemoryRegion> m_regions;
    std::set<std::uint64_t> m_wanted;
    std::set<std::uint64_t> m_saved;
};

} // namespace heddle::take
