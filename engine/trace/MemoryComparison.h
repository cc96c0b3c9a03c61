#pragma once

#include "engine/trace/Events.h"

namespace heddle {

/// Compares two states of a snapshot's memory, a stretch at a time, as the tensors that outlive a launch.
class MemoryComparison {
public:
    /// They must outlive it. Bytes that only the other buffers cover do not count.
    explicit MemoryComparison(std::span<const Buffer> buffers) : m_buffers(buffers) {}

    /// `address` is the program's. O(buffers + bytes).
    void add(std::uint64_t address, std::string_view actual, std::string_view expected);
    /// With the verdict, the differences and the bytes elsewhere.
    ReplayChecked result() const;

private:
    std::span<const Buffer> m_buffers;
    std::map<const Buffer*, ReferenceCheck> m_checks;
    Bytes m_elsewhere;
};

} // namespace heddle
