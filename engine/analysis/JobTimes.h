#pragma once

#include "engine/trace/Trace.h"

#include <optional>
#include <string>
#include <vector>

namespace heddle {

struct RankTimes {
    std::uint32_t rank = 0;
    /// Empty if the files do not say.
    std::string host;
    std::optional<Nanoseconds> clockUncertainty;
    /// The unions of its other kernels, of NCCL's, and of NCCL's with no other beside them. Unknown if it has no spans.
    std::optional<Nanoseconds> compute;
    std::optional<Nanoseconds> communication;
    std::optional<Nanoseconds> exposed;
    /// Over the matched collectives: how many it came last to, how long it waited for the last rank, and how long it
    /// alone kept all the others waiting.
    std::uint64_t cameLast = 0;
    Nanoseconds waited{};
    Nanoseconds delayed{};
};

/// One operation of NCCL, on every rank that runs such operations.
struct Collective {
    /// The kernel of the rank that came last.
    Ref<GpuSpan> last;
    std::uint32_t lastRank = 0;
    std::uint32_t ranks = 0;
    /// To the last end: from the first rank's start, and from the last rank's.
    TimeRange whole;
    Nanoseconds transfer{};
    /// Of the other ranks, from their start to the last rank's.
    Nanoseconds longestWait{};
    Nanoseconds meanWait{};
};

struct JobTimes {
    /// By rank.
    std::vector<RankTimes> ranks;
    /// By start.
    std::vector<Collective> collectives;
    /// NCCL's kernels, and those of them that are in no collective.
    std::uint64_t kernels = 0;
    std::uint64_t unmatched = 0;
    /// The rank that kept all the others waiting longest. None if the clocks' uncertainty could explain that.
    std::optional<std::uint32_t> straggler;
};

/// Whether its processes are of more than one rank.
bool isJob(const Trace& trace);

/// O(spans × log ranks). Empty if no process has a rank.
JobTimes jobTimesOf(const Trace& trace);

} // namespace heddle
