#pragma once

#include "engine/gpu/recorder/Captures.h"
#include "engine/gpu/recorder/Stacks.h"

#include <map>
#include <unordered_set>

namespace heddle::recorder {

/// Follows the blocks that a caching allocator hands out, which the driver does not see. An allocator's hook calls
/// `made` and `freed`, from any thread and with its own lock held. Only tensors that a graph could point into are
/// written: those that are alive during a capture or an instantiation.
class Tensors {
public:
    /// Of all that the allocator has on one GPU, after a change.
    struct Totals {
        std::uint32_t device = 0;
        Bytes used;
        Bytes reserved;

        bool operator==(const Totals&) const = default;
    };

    Tensors(Spool& spool, Stacks& stacks, const Captures& captures)
        : m_spool(spool), m_stacks(stacks), m_captures(captures) {}

    void made(std::uint64_t address, Bytes size, const Totals& totals);
    void freed(std::uint64_t address, const Totals& totals);

    /// Writes those that are alive. O(those made since the last call).
    void writeLive();
    /// Writes the totals that have changed.
    void writeTotals();

private:
    Spool& m_spool;
    Stacks& m_stacks;
    const Captures& m_captures;

    std::mutex m_mutex;
    std::unordered_map<std::uint64_t, raw::TensorMade> m_unwritten;
    /// The last entry to leave that map. Reusing it spares most eager operations a call of malloc.
    decltype(m_unwritten)::node_type m_spare;
    std::unordered_set<std::uint64_t> m_written;
    /// By device: as they are, and as they were last written.
    std::map<std::uint32_t, std::pair<Totals, Totals>> m_totals;
};

/// Makes PyTorch's allocator report to `Recorder::tensors`, once its library is loaded. False until then. It may call
/// the loader.
bool followPyTorch(Spool& spool);

} // namespace heddle::recorder
