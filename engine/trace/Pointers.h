#pragma once

#include "engine/trace/Observations.h"

#include <map>

namespace heddle {

struct Pointer {
    std::uint64_t address = 0;
    Certainty certainty = Certainty::Declared;
    /// From 0. Nothing for an operand.
    std::optional<std::uint32_t> argument;
    /// Nothing unless the argument is longer than a word.
    std::optional<std::uint32_t> offset;
    bool isSource = false;
    /// A view of the kernel's name, where that declares the argument's type.
    std::string_view type;
};

/// Empty unless it is a kernel.
std::span<const Argument> argumentsOf(const Node& node);
/// Every word of the node that could be an address.
std::vector<Pointer> pointersOf(const Trace& trace, const NodeDetails& details, std::span<const Argument> arguments);
/// Whether `pointer`, which is the address just past the memory that begins at `start`, may be the end of a range in
/// that memory. It may if another of the kernel's arguments points into the memory and has the same type.
bool mayEndRange(const Pointer& pointer, const std::vector<Pointer>& all, std::uint64_t start);
/// "argument 1", "argument 2 at byte 16", "its source".
std::string describe(const Pointer& pointer);

/// Finds allocations by address. It refers to the observations, which must outlive it.
class AllocationIndex {
public:
    explicit AllocationIndex(const Observations& seen);

    /// The last that was made around the address by that time, whether or not it has been freed. Null if none was.
    const ObservedAllocation* latest(Ref<ObservedProcess> process, std::uint64_t address, Nanoseconds time) const;
    /// Those that are live at that time and that the node points into, sorted and each once.
    std::vector<const ObservedAllocation*> reachedBy(const Trace& trace, Ref<ObservedProcess> process,
                                                     const NodeDetails& details, std::span<const Argument> arguments,
                                                     Nanoseconds time) const;
    /// The physical memory behind a mapping, where that is known. Otherwise the allocation itself.
    const ObservedAllocation* memoryOf(const ObservedAllocation& allocation) const;

private:
    struct Extent {
        std::uint64_t address = 0;
        std::uint64_t end = 0;
        /// The furthest end of this and all lower extents.
        std::uint64_t reach = 0;
        /// In order of time.
        std::vector<const ObservedAllocation*> allocations;
    };

    std::map<Ref<ObservedProcess>, std::vector<Extent>> m_extents;
    std::map<std::uint32_t, const ObservedAllocation*> m_physical;
};

} // namespace heddle
