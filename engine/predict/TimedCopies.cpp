#include "engine/predict/TimedCopies.h"

#include "engine/predict/MemoryPeak.h"

namespace heddle {

std::set<BufferName> escapingBuffers(const Topology& topology) {
    std::set<BufferName> escaping;
    for (const NodeAllocation& allocation : allocationsIn(topology)) {
        if (!allocation.free) {
            escaping.insert(allocation.buffer);
        }
    }
    return escaping;
}

bool isTimedOnCopies(const Topology& topology) {
    constexpr std::size_t maxNodes = 256;
    // Heddle copies graph memory only in a helper process, where such a graph goes only for a conditional.
    const bool varies =
        topology.contains(Kind::Conditional) || (topology.contains(Kind::Memcpy) && !topology.contains(Kind::Alloc));
    return varies && topology.size() <= maxNodes && escapingBuffers(topology).empty();
}

bool mustTraceFirstLaunch(const Topology& topology, bool hasCupti) {
    return hasCupti && topology.contains(Kind::Conditional);
}

TimingMethod timingMethodFor(const Topology& topology, bool hasCupti, bool isHelper) {
    if (mustTraceFirstLaunch(topology, hasCupti)) {
        return isHelper ? TimingMethod::OwnExecutable : TimingMethod::ProcessWithoutCupti;
    }
    // The graph memory of a second executable graph would show in the pool.
    const bool hidesMemory = !topology.contains(Kind::Alloc) || (isHelper && escapingBuffers(topology).empty());
    return hidesMemory ? TimingMethod::BareExecutables : TimingMethod::OwnExecutable;
}

} // namespace heddle
