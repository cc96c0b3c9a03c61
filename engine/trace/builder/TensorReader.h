#pragma once

#include "engine/trace/builder/CaptureReader.h"

namespace heddle::building {

/// One process's tensors, and the totals of its caching allocator.
class TensorReader {
public:
    TensorReader(Context& context, const CaptureReader& captures) : m_context(context), m_captures(captures) {}

    void apply(const raw::TensorMade& made);
    void apply(const raw::TensorFreed& freed);
    void apply(const raw::AllocatorMemory& reading);

    /// Whether the address lies in a live tensor that was made after that time.
    bool isMadeSince(std::uint64_t address, Nanoseconds time) const;

private:
    Context& m_context;
    const CaptureReader& m_captures;
    /// By address, in Observations::tensors.
    std::map<std::uint64_t, Ref<ObservedAllocation>> m_live;
};

} // namespace heddle::building
