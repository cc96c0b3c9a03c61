#pragma once

#include "engine/model/KernelFacts.h"

#include <functional>
#include <memory_resource>

namespace heddle {

/// Where each of a kernel's parameters lies in an ArgumentBlock. It is worked out once for all the kernel's nodes.
class ArgumentLayout {
public:
    /// `facts` must outlive it.
    explicit ArgumentLayout(const KernelFacts& facts);

private:
    friend class ArgumentBlock;

    struct Slot {
        std::size_t firstWord = 0;
        /// Reading this from the parameter's spelled type would be most of the cost of packing a number.
        std::optional<ElementType> scalar;
    };

    const KernelFacts& m_facts;
    std::vector<Slot> m_slots;
    std::size_t m_words = 0;
};

/// A launch's arguments as the bytes that the kernel reads, with zeros where no member lies.
class ArgumentBlock {
public:
    /// What only the driver knows.
    struct Resolver {
        std::function<std::uint64_t(const BufferRef&)> addressOf;
        std::function<std::uint64_t(const NodeName&)> conditionOf;
        /// For a snapshot's buffer: its address now, less the one that it had in the program.
        std::function<std::uint64_t(const BufferName&)> movedBy;
        /// Writes the 128 bytes of a CUtensorMap.
        std::function<void(const StructArgument&, void* to)> encodeTensorMap;
    };

    /// Throws Error if the arguments do not suit the parameters.
    ArgumentBlock(const Kernel& kernel, const ArgumentLayout& layout, const Resolver& resolver);
    ArgumentBlock(const ArgumentBlock&) = delete;
    ArgumentBlock& operator=(const ArgumentBlock&) = delete;

    /// One for each parameter, as the driver's kernelParams.
    void** pointers() { return m_pointers.data(); }

private:
    /// Most kernels' arguments fit here, and need no allocation.
    std::array<std::uint64_t, 32> m_local;
    std::pmr::monotonic_buffer_resource m_memory{m_local.data(), sizeof m_local};
    std::pmr::vector<std::uint64_t> m_words;
    std::pmr::vector<void*> m_pointers;
};

} // namespace heddle
