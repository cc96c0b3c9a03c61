#include "engine/trace/builder/MemoryReader.h"

namespace heddle::building {

void MemoryReader::dropHold(std::uint32_t backing, Nanoseconds time) {
    if (backing != 0 && --m_holds[backing] == 0) {
        ObservedAllocation& physical = m_context.seen().allocations[backing - 1];
        physical.freed = std::max(time, physical.made);
        m_holds.erase(backing);
    }
}

void MemoryReader::end(Ref<ObservedAllocation> allocation, Nanoseconds time, FreedBy by) {
    ObservedAllocation& ended = m_context.seen().allocations[allocation.index];
    ended.freed = std::max(time, ended.made);
    ended.freedBy = by;
    dropHold(ended.backing, time);
}

void MemoryReader::add(const ObservedAllocation& allocation, std::uint64_t context) {
    Live& live = m_live[allocation.address];
    if (live.allocation) {
        end(live.allocation, allocation.made,
            allocation.kind == AllocationKind::Graph ? FreedBy::AutoFree : FreedBy::Hand);
    }
    m_context.seen().allocations.push_back(allocation);
    live = {lastOf(m_context.seen().allocations), context};
}

void MemoryReader::release(std::uint64_t address, Nanoseconds time, FreedBy by) {
    const auto live = m_live.find(address);
    // Another thread may have been given the address again before this call returned.
    if (live != m_live.end() && m_context.seen().allocations[live->second.allocation.index].made <= time) {
        end(live->second.allocation, time, by);
        m_live.erase(live);
    }
}

void MemoryReader::apply(const raw::Allocated& allocated, Ref<ObservedCapture> capture) {
    constexpr std::array kinds{AllocationKind::Plain,   AllocationKind::Managed, AllocationKind::Pooled,
                               AllocationKind::Pinned,  AllocationKind::Pinned,  AllocationKind::Mapped,
                               AllocationKind::Physical};
    m_context.addCall(allocated.call, HostSpanKind::Memory);
    m_context.draft().memoryCalls.push_back(
        {{allocated.call.start, allocated.call.end}, m_context.process(), m_context.gpu(allocated.device)});
    const AllocationKind kind = kinds.at(static_cast<std::size_t>(allocated.kind));
    ObservedAllocation allocation{.process = m_context.process(),
                                  .kind = kind,
                                  .device = m_context.gpu(allocated.device),
                                  .pool = kind == AllocationKind::Pooled ? allocated.source : 0,
                                  .address = kind == AllocationKind::Physical ? 0 : allocated.address,
                                  .size = allocated.size,
                                  .made = allocated.call.end,
                                  .capture = capture,
                                  .onHost = allocated.onHost || kind == AllocationKind::Pinned,
                                  .madeAt = m_context.stack(allocated.call.stack)};
    auto& all = m_context.seen().allocations;
    if (kind == AllocationKind::Physical) {
        allocation.backing = m_backingOfHandle[allocated.address] = all.size() + 1;
        m_holds[allocation.backing] = 1;
        all.push_back(allocation);
        return;
    }
    if (const auto backing = m_backingOfHandle.find(allocated.source);
        kind == AllocationKind::Mapped && backing != m_backingOfHandle.end()) {
        allocation.backing = backing->second;
        ++m_holds[allocation.backing];
        std::uint64_t& firstAddress = all[allocation.backing - 1].address;
        firstAddress = firstAddress != 0 ? firstAddress : allocated.address;
    }
    // Pools and mappings belong to the device, and outlive a context.
    add(allocation, kind == AllocationKind::Pooled || kind == AllocationKind::Mapped ? 0 : allocated.context);
}

void MemoryReader::apply(const raw::Freed& freed) {
    m_context.addCall(freed.call, HostSpanKind::Memory);
    if (freed.kind == raw::AllocationKind::Physical) {
        if (const auto handle = m_backingOfHandle.extract(freed.address)) {
            dropHold(handle.mapped(), freed.call.start);
        }
        return;
    }
    const std::uint64_t last = freed.kind == raw::AllocationKind::Mapped && freed.size != Bytes{}
                                   ? saturatingSum(freed.address, freed.size.value - 1)
                                   : freed.address;
    for (auto live = m_live.lower_bound(freed.address); live != m_live.end() && live->first <= last;) {
        m_context.draft().memoryCalls.push_back({{freed.call.start, freed.call.end},
                                                 m_context.process(),
                                                 m_context.seen().allocations[live->second.allocation.index].device});
        m_context.seen().allocations[live->second.allocation.index].freedAt = m_context.stack(freed.call.stack);
        release((live++)->first, freed.call.start, FreedBy::Hand);
    }
}

void MemoryReader::apply(const raw::ContextDestroyed& destroyed) {
    for (auto live = m_live.begin(); live != m_live.end();) {
        if (const auto [address, each] = *live++; each.context != 0 && each.context == destroyed.context) {
            release(address, plausible(destroyed.time), FreedBy::Hand);
        }
    }
}

MemoryReader::Live* MemoryReader::liveAt(std::uint64_t address) {
    const auto above = m_live.upper_bound(address);
    if (above == m_live.begin()) {
        return nullptr;
    }
    auto& [start, live] = *std::prev(above);
    return address - start < m_context.seen().allocations[live.allocation.index].size.value ? &live : nullptr;
}

bool MemoryReader::isAllocatedSince(std::uint64_t address, Nanoseconds time) {
    const Live* live = liveAt(address);
    return live != nullptr && m_context.seen().allocations[live->allocation.index].made > time;
}

std::optional<BufferRef> MemoryReader::placeOf(std::uint64_t address) {
    Live* live = liveAt(address);
    if (live == nullptr) {
        return std::nullopt;
    }
    const ObservedAllocation& allocation = m_context.seen().allocations[live->allocation.index];
    if (!live->buffer) {
        // What another graph has left allocated is plain device memory to this one.
        const MemoryKind onDevice = allocation.kind == AllocationKind::Pooled ? MemoryKind::Pool : MemoryKind::Device;
        live->buffer = addObservedBuffer(m_context.trace().document.buffers, allocation.size,
                                         allocation.onHost ? MemoryKind::Pinned : onDevice);
    }
    return BufferRef{*live->buffer, address - allocation.address};
}

void MemoryReader::noteLaunch(Ref<ObservedLaunch> launch, const LastingMemory& memory) {
    const Trace& trace = m_context.trace();
    const Nanoseconds time = timeOf(trace, trace[launch]);
    for (const std::uint64_t address : memory.foreignFrees) {
        release(address, time, FreedBy::AnotherGraph);
    }
    for (const LastingMemory::Allocation& alloc : memory.unfreed) {
        add({.process = m_context.process(),
             .kind = AllocationKind::Graph,
             .device = m_context.seen().costs[trace[launch].executable.index].device,
             .address = alloc.address,
             .size = alloc.size,
             .made = time,
             .launch = launch,
             .node = {alloc.node}});
    }
}

void MemoryReader::addReading(MemoryReading reading) {
    reading.time = plausible(reading.time);
    reading.process = m_context.process();
    reading.device = m_context.gpu(reading.device);
    m_context.seen().readings.push_back(reading);
}

void MemoryReader::apply(const raw::DeviceMemory& reading) {
    const auto& devices = m_context.trace()[m_context.process()].devices;
    if (reading.device >= devices.size() || reading.free > devices[reading.device].memory) {
        // The GPU's size is not known, and so neither is its use.
        return;
    }
    const Bytes size = devices[reading.device].memory;
    addReading({.time = reading.time, .device = reading.device, .counters = {{size.value - reading.free.value}, size}});
}

void MemoryReader::apply(const raw::GraphMemory& reading) {
    addReading({.time = reading.time,
                .gauge = Gauge::GraphMemory,
                .device = reading.device,
                .counters = {reading.used, reading.reserved}});
}

void MemoryReader::apply(const raw::PoolMemory& reading) {
    addReading({.time = reading.time,
                .gauge = Gauge::Pool,
                .device = reading.device,
                .pool = reading.pool,
                .counters = {reading.used, reading.reserved},
                .releaseThreshold = reading.releaseThreshold});
}

std::uint32_t MemoryReader::graphNumberOf(raw::GraphId graph) {
    std::uint32_t& number = m_graphs[graph];
    number = number == 0 ? ++m_context.draft().holdingGraphs : number;
    return number;
}

void MemoryReader::apply(const raw::UserObjectChanged& changed) {
    constexpr std::array changes{OwnershipChange::ObjectMade,     OwnershipChange::ObjectRetained,
                                 OwnershipChange::ObjectReleased, OwnershipChange::GraphRetained,
                                 OwnershipChange::GraphTookOver,  OwnershipChange::GraphReleased};
    m_context.addCall(changed.call, HostSpanKind::OtherCall);
    if (changed.call.error) {
        return;
    }
    if (changed.action == raw::UserObjectAction::Create) {
        m_objects[changed.object] = ++m_context.draft().userObjects;
    }
    const bool ofGraph = changed.action >= raw::UserObjectAction::GraphRetain;
    m_context.seen().ownership.push_back({.time = changed.call.end,
                                          .change = changes.at(static_cast<std::size_t>(changed.action)),
                                          .object = lookUp(m_objects, changed.object, "a user object"),
                                          .graph = ofGraph ? graphNumberOf(changed.graph) : 0,
                                          .count = changed.count});
}

void MemoryReader::noteCopy(const raw::GraphCopied& copied) {
    if (m_graphs.contains(copied.from)) {
        m_context.seen().ownership.push_back({.time = copied.call.end,
                                              .change = OwnershipChange::Cloned,
                                              .graph = graphNumberOf(copied.to),
                                              .original = graphNumberOf(copied.from)});
    }
}

void MemoryReader::noteDestroyed(const raw::GraphDestroyed& destroyed) {
    if (const auto entry = m_graphs.extract(destroyed.graph)) {
        m_context.seen().ownership.push_back(
            {.time = destroyed.call.end, .change = OwnershipChange::GraphDestroyed, .graph = entry.mapped()});
    }
}

void MemoryReader::noteAdoption(Nanoseconds time, Ref<ObservedExecutable> executable, raw::GraphId graph) {
    if (m_graphs.contains(graph) || m_holdingExecutables.contains(executable)) {
        m_holdingExecutables.insert(executable);
        m_context.seen().ownership.push_back({.time = time,
                                              .change = OwnershipChange::Adopted,
                                              .graph = graphNumberOf(graph),
                                              .executable = executable});
    }
}

} // namespace heddle::building
