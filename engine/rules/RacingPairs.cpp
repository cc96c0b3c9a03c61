#include "engine/rules/RacingPairs.h"

#include <bit>
#include <map>

namespace heddle {

namespace {

/// The earlier uses of one buffer that a later use may still race with, indexed by where they lie.
class OpenUses {
public:
    void add(const BufferUse& use) {
        const Extent& extent = use.access.extent;
        m_byLength[std::bit_width(extent.end().value - extent.offset.value)].emplace(extent.offset.value, &use);
    }

    /// Calls `keep` for at least those that overlap the extent, and drops each for which it returns false.
    template <class Keep>
    void visit(const Extent& extent, Keep keep) {
        for (auto& [bits, uses] : m_byLength) {
            const std::uint64_t reach = bits < 64 ? std::uint64_t{1} << bits : extent.offset.value;
            auto use = uses.lower_bound(extent.offset.value - std::min(reach, extent.offset.value));
            while (use != uses.end() && use->first < extent.end().value) {
                use = keep(*use->second) ? std::next(use) : uses.erase(use);
            }
        }
    }

private:
    std::map<unsigned, std::multimap<std::uint64_t, const BufferUse*>> m_byLength;
};

/// For each use, the horizon of itself and all later ones.
std::vector<Ordering::Horizon> horizonsOf(std::span<const BufferUse> uses, const Ordering& order) {
    std::vector<Ordering::Horizon> horizons(uses.size());
    for (std::size_t index = uses.size(); index-- > 0;) {
        const Ordering::Horizon own = order.horizonOf(uses[index].node);
        horizons[index] = index + 1 < uses.size() ? Ordering::merged(own, horizons[index + 1]) : own;
    }
    return horizons;
}

} // namespace

void forEachRacingPair(const Subject& subject, std::span<const BufferUse> uses,
                       const std::function<bool(const BufferUse&, const BufferUse&)>& visit) {
    // A use that is ordered before a write of all its bytes can race only with what that write races with. Dropping it
    // keeps long chains linear; short lists keep it, so that every racing pair is named.
    constexpr std::size_t maxUsesPairedInFull = 128;
    const bool dropsOverwritten = uses.size() > maxUsesPairedInFull;
    const Ordering& order = subject.presumedOrder();
    const auto horizons = horizonsOf(uses, order);
    bool goesOn = true;
    OpenUses writes;
    OpenUses atomics;
    OpenUses others;
    for (std::size_t index = 0; index < uses.size() && goesOn; ++index) {
        const BufferUse& use = uses[index];
        const bool isWrite = use.access.mode == AccessMode::Write;
        const bool isAtomic = use.access.isAtomic();
        const auto keep = [&](const BufferUse& earlier) {
            if (order.isBehind(earlier.node, horizons[index])) {
                return false;
            }
            if (!conflicts(earlier.access, use.access)) {
                return true;
            }
            if (earlier.node == use.node || order.precedes(earlier.node, use.node)) {
                return !dropsOverwritten || !isWrite || isAtomic || !covers(use.access.extent, earlier.access.extent);
            }
            goesOn = goesOn && visit(earlier, use);
            return true;
        };
        writes.visit(use.access.extent, keep);
        if (!isAtomic) {
            atomics.visit(use.access.extent, keep);
        }
        if (isWrite) {
            others.visit(use.access.extent, keep);
        }
        (isAtomic ? atomics : isWrite ? writes : others).add(use);
    }
}

} // namespace heddle
