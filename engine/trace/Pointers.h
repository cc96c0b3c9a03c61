#pragma once

#include "engine/trace/Observations.h"

#include <map>

namespace heddle {

/// Of a demangled name. Empty for an extern "C" kernel.
std::vector<std::string_view> parameterTypes(std::string_view name);
/// Every word of the arguments that could be an address. `function` is the kernel's demangled name.
std::vector<Pointer> pointersIn(std::span<const std::string> arguments, std::string_view function);
/// Those of a kernel's arguments, or the operands of another node.
std::vector<Pointer> pointersOf(const NodeDetails& details);
/// Whether `pointer`, which is the address just past the memory that begins at `start`, may be the end of a range in
/// that memory. It may if an earlier argument of the kernel points into the memory and has the same type.
bool mayEndRange(const Trace& trace, const NodeDetails& details, const Pointer& pointer, std::uint64_t start);
/// "argument 1", "argument 2 at byte 16", "its source".
std::string describe(const Pointer& pointer);

/// Empty unless the source is the recorder.
const Observations& observationsOf(const Trace& trace);

/// Finds allocations or tensors by address. It refers to them, so they must outlive it.
class AllocationIndex {
public:
    explicit AllocationIndex(const std::vector<ObservedAllocation>& allocations);

    /// The last that was made around the address by that time, whether or not it has been freed. Null if none was.
    const ObservedAllocation* latest(Ref<ObservedProcess> process, std::uint64_t address, Nanoseconds time) const;
    /// Those that are live at that time and that the node points into, sorted and each once.
    std::vector<const ObservedAllocation*> reachedBy(Ref<ObservedProcess> process, const NodeDetails& details,
                                                     Nanoseconds time) const;
    /// Whether the pointer is one past the end of a live allocation, and `mayEndRange` in it.
    bool mayEndAllocation(const Trace& trace, Ref<ObservedProcess> process, const NodeDetails& details,
                          const Pointer& pointer, Nanoseconds time) const;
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
