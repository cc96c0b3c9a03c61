#pragma once

#include "engine/profile/AllocNodes.h"
#include "engine/profile/builder/Draft.h"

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
    void noteLaunch(Ref<ObservedLaunch> launch, const AllocNodes& nodes);
    void noteCopy(const raw::GraphCopied& copied);
    void noteDestroyed(const raw::GraphDestroyed& destroyed);
    /// An instantiation or an accepted whole update.
    void noteAdoption(Nanoseconds time, Ref<ObservedExecutable> executable, raw::GraphId graph);

private:
    void add(const ObservedAllocation& allocation);
    void release(std::uint64_t address, Nanoseconds time, FreedBy by);
    void addReading(MemoryReading reading);
    std::uint32_t definitionOf(raw::GraphId graph);

    Context& m_context;
    std::map<std::uint64_t, Ref<ObservedAllocation>> m_live;
    std::unordered_map<std::uint64_t, std::uint32_t> m_objects;
    /// Only those that hold, or have held, a user object.
    std::unordered_map<raw::GraphId, std::uint32_t> m_definitions;
    std::set<Ref<ObservedExecutable>> m_holdingExecutables;
};

} // namespace heddle::building
