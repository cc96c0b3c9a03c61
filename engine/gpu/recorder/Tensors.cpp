#include "engine/gpu/recorder/Tensors.h"

namespace heddle::recorder {

void Tensors::made(std::uint64_t address, Bytes size, const Totals& totals) {
    const bool isCapturing = m_captures.anyIsOpen();
    // Only the native stack tells the workspaces of cuBLAS, which have these sizes, from results.
    const bool mayBeWorkspace = size.value == 32U << 20U || (isCapturing && size.value >= 1U << 20U);
    const raw::TensorMade tensor{{m_spool.now(), mayBeWorkspace ? m_stacks.whole() : m_stacks.brief(isCapturing)},
                                 m_spool.thread(),
                                 totals.device,
                                 address,
                                 size};
    const std::scoped_lock lock(m_mutex);
    m_totals[totals.device].first = totals;
    if (isCapturing) {
        m_written.insert(address);
        m_spool.write(tensor);
    } else if (m_spare) {
        m_spare.key() = address;
        m_spare.mapped() = tensor;
        m_unwritten.insert(std::exchange(m_spare, {}));
    } else {
        m_unwritten[address] = tensor;
    }
}

void Tensors::freed(std::uint64_t address, const Totals& totals) {
    std::unique_lock lock(m_mutex);
    m_totals[totals.device].first = totals;
    if (auto entry = m_unwritten.extract(address)) {
        m_spare = std::move(entry);
    } else if (m_written.erase(address) != 0) {
        lock.unlock();
        m_spool.write(raw::TensorFreed{{m_spool.now(), m_stacks.brief(!m_captures.anyIsOpen())}, address});
    }
}

void Tensors::writeLive() {
    const std::scoped_lock lock(m_mutex);
    for (const auto& [address, tensor] : std::exchange(m_unwritten, {})) {
        m_written.insert(address);
        m_spool.write(tensor);
    }
}

void Tensors::writeTotals() {
    const std::scoped_lock lock(m_mutex);
    for (auto& [device, totals] : m_totals) {
        if (const Totals& now = totals.first; std::exchange(totals.second, now) != now) {
            m_spool.write(raw::AllocatorMemory{m_spool.now(), device, now.used, now.reserved});
        }
    }
}

} // namespace heddle::recorder
