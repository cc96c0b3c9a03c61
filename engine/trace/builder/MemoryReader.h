#pragma once

#include "engine/trace/NameBuffers.h"
#include "engine/trace/builder/Draft.h"

namespace heddle::building {

/// One process's allocations, counters and user objects.
class MemoryReader {
public:
    explicit MemoryReader(Context& context) : m_context(context) {}

    void apply(const raw::Allocated& allocated, Ref<ObservedCapture> capture);
    void apply(const raw::Freed& freed);
    void apply(const raw::ContextDestroyed& destroyed);
    void apply(const raw::DeviceMemory& reading);
    void apply(const raw::GraphMemory& reading);
    void apply(const raw::PoolMemory& reading);
    void apply(const raw::UserObjectChanged& changed);

    /// What a launch that the driver accepted does to graph memory that outlives it.
    void noteLaunch(Ref<ObservedLaunch> launch, const LastingMemory& memory);
    /// In the allocations that are live now. One becomes a buffer of the document when it is first found.
    std::optional<BufferRef> placeOf(std::uint64_t address);
    /// Whether the address lies in a live allocation that was made after that time.
    bool isAllocatedSince(std::uint64_t address, Nanoseconds time);
    void noteCopy(const raw::GraphCopied& copied);
    void noteDestroyed(const raw::GraphDestroyed& destroyed);
    /// An instantiation or an accepted graph update.
    void noteAdoption(Nanoseconds time, Ref<ObservedExecutable> executable, raw::GraphId graph);

private:
    struct Live {
        Ref<ObservedAllocation> allocation;
        /// Zero unless it goes when that context is destroyed.
        std::uint64_t context = 0;
        std::optional<BufferName> buffer;
    };

    /// Null if no live allocation holds the address.
    Live* liveAt(std::uint64_t address);
    void add(const ObservedAllocation& allocation, std::uint64_t context = 0);
    void end(Ref<ObservedAllocation> allocation, Nanoseconds time, FreedBy by);
    void dropHold(std::uint32_t backing, Nanoseconds time);
    void release(std::uint64_t address, Nanoseconds time, FreedBy by);
    void addReading(MemoryReading reading);
    std::uint32_t graphNumberOf(raw::GraphId graph);

    Context& m_context;
    /// By address.
    std::map<std::uint64_t, Live> m_live;
    /// A backing's number is one more than the position of its Physical allocation.
    std::unordered_map<std::uint64_t, std::uint32_t> m_backingOfHandle;
    /// How many handles and mappings keep each backing.
    std::unordered_map<std::uint32_t, std::uint32_t> m_holds;
    std::unordered_map<std::uint64_t, std::uint32_t> m_objects;
    /// Only those that hold, or have held, a user object.
    std::unordered_map<raw::GraphId, std::uint32_t> m_graphs;
    std::set<Ref<ObservedExecutable>> m_holdingExecutables;
};

} // namespace heddle::building
