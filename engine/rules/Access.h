#pragma once

#include "engine/model/Extent.h"
#include "engine/model/KernelFacts.h"

namespace heddle {

/// Without a kernel's facts, a pointer argument is read or written, and Heddle does not know which.
enum class AccessMode : std::uint8_t { Read, Write, Unknown };

struct Access {
    /// Into Document::buffers.
    const Buffer* buffer = nullptr;
    Extent extent;
    AccessMode mode = AccessMode::Read;
    Certainty certainty = Certainty::Declared;
    /// For a recorded kernel, the argument that holds the address, from 0.
    std::optional<std::uint32_t> argument;
    /// Of PointerUse, where a kernel's code has been followed.
    std::uint32_t uses = 0;
    /// A kernel's argument gives where it starts, and not how far it reaches.
    bool isOpenEnded = false;
    bool isRestrict = false;

    bool isAtomic() const { return (uses & (Reads | Writes | UpdatesAtomically)) == UpdatesAtomically; }
};

/// The memory that one node touches. Its bodies are nodes with footprints of their own.
struct Footprint {
    std::vector<Access> accesses;
    /// False if the node may touch more than this, or in a way that is not known.
    bool isComplete = true;
};

/// Whether the extents share a byte. Pitched ones may interleave without doing so.
bool overlaps(const Extent& a, const Extent& b);
/// True only if every byte of `inner` is in `outer`.
bool covers(const Extent& outer, const Extent& inner);
/// Whether the result is known to depend on which comes first.
bool conflicts(const Access& a, const Access& b);
bool conflicts(const Footprint& a, const Footprint& b);

/// What the code does, where that is known, and otherwise what `const` says.
AccessMode modeOf(std::uint32_t uses, bool isConst);
/// "elements 256 to 511", for those that both reach.
std::string sharedElements(const Access& a, const Access& b);

} // namespace heddle
