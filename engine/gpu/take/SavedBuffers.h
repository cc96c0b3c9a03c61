#pragma once

#include "engine/base/Error.h"
#include "engine/gpu/take/ProgramMemory.h"
#include "engine/gpu/take/SavedStacks.h"
#include "engine/trace/Pointers.h"

#include <deque>

namespace heddle::take {

/// Why one node cannot be replayed. The rest of the graph can.
class NotReplayed : public Error {
public:
    using Error::Error;
};

/// Makes a buffer of each tensor, allocation or variable that a graph's nodes point into.
class SavedBuffers {
public:
    SavedBuffers(const Trace& trace, const ObservedGraph& graph, const ProgramMemory& memory, SavedStacks& stacks);

    /// Give it the nodes in the graph's order. Null if the pointer leads nowhere, or is a leftover.
    const Buffer* use(NodeIndex node, const Pointer& pointer);
    const Buffer& allocate(std::uint64_t address, Bytes size);
    /// Null if the graph did not allocate it.
    const Buffer* free(std::uint64_t address);
    bool isGraphMemory(std::uint64_t address) const;

    /// Call this after the last `use`, and before `viewOf`.
    void chooseTypes();
    /// For a memcpy or memset of `reach` bytes from `address`. It is the buffer itself, unless that is too short, has
    /// not the `type` wanted, or has elements that do not divide the `lengths`. Then it is a new one over those bytes.
    Buffer viewOf(const Buffer& buffer, std::uint64_t address, std::initializer_list<std::uint64_t> lengths,
                  std::uint64_t reach, std::optional<ElementType> type = {});
    std::vector<Buffer> all() const;

private:
    struct Entry {
        Buffer buffer;
        std::map<ElementType, int> signs;
        bool isUsed = false;
        /// The other ends of its memcpys.
        std::vector<const Entry*> copies;
    };

    Entry& add(const std::string& stem, AddressRange range, MemoryKind memory);
    Entry* entryFor(NodeIndex node, const Pointer& pointer);
    Entry& entryOfTensor(const ObservedAllocation& tensor, NodeIndex node);
    Entry& entryOfRegion(const MemoryRegion& region);

    const Trace& m_trace;
    const ObservedGraph& m_graph;
    const ProgramMemory& m_memory;
    SavedStacks& m_stacks;
    AllocationIndex m_tensors;
    /// The graph's nodes, by when the program made them.
    std::multimap<Nanoseconds, NodeIndex> m_byTime;
    /// The regions that a caching allocator divides.
    std::set<const MemoryRegion*> m_divided;
    std::deque<Entry> m_entries;
    std::map<const void*, Entry*> m_known;
    /// What the graph's own alloc nodes have made and not yet freed, by address.
    std::map<std::uint64_t, Entry*> m_allocated;
    std::map<std::string, int> m_counts;
    /// The source of the memcpy whose target comes next.
    Entry* m_source = nullptr;
};

} // namespace heddle::take
