#include "engine/trace/builder/TensorReader.h"

namespace heddle::building {

void TensorReader::apply(const raw::TensorMade& made) {
    Observations& seen = m_context.seen();
    const Ref<ObservedCapture> open = m_captures.openFor(made.thread, made.device);
    seen.tensors.push_back(
        {.process = m_context.process(),
         .kind = AllocationKind::Tensor,
         .device = m_context.gpu(made.device),
         .address = made.address,
         .size = made.size,
         .made = plausible(made.origin.time),
         .capture = open && seen.captures[open.index].start <= made.origin.time ? open : Ref<ObservedCapture>{},
         .madeAt = m_context.stack(made.origin.stack)});
    m_live[made.address] = lastOf(seen.tensors);
}

void TensorReader::apply(const raw::TensorFreed& freed) {
    ObservedAllocation& tensor = m_context.seen().tensors[lookUp(m_live, freed.address, "a tensor").index];
    tensor.freedAt = m_context.stack(freed.origin.stack);
    tensor.freed = std::max(plausible(freed.origin.time), tensor.made);
    m_live.erase(freed.address);
}

bool TensorReader::isMadeSince(std::uint64_t address, Nanoseconds time) const {
    const auto above = m_live.upper_bound(address);
    if (above == m_live.begin()) {
        return false;
    }
    const ObservedAllocation& tensor = m_context.seen().tensors[std::prev(above)->second.index];
    return address - tensor.address < tensor.size.value && tensor.made > time;
}

void TensorReader::apply(const raw::AllocatorMemory& reading) {
    m_context.seen().readings.push_back({.time = plausible(reading.time),
                                         .process = m_context.process(),
                                         .gauge = Gauge::Allocator,
                                         .device = m_context.gpu(reading.device),
                                         .counters = {.used = reading.used, .reserved = reading.reserved}});
}

} // namespace heddle::building
