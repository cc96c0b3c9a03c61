#pragma once

#include "engine/trace/Trace.h"

#include <map>

namespace heddle {

/// What a thread was doing is a label of the trace, or one of these. JSON spells them so.
inline constexpr std::string_view untracedCause = "no range or call";
inline constexpr std::string_view queuedCause = "already launched";
inline constexpr std::string_view launchOverheadCause = "profiler: CUPTI in the launch call";

/// Whether the time would not have been spent without the profiler.
bool isProfilers(std::string_view cause);

/// The causes are views of the trace.
using TimeByCause = std::map<std::string_view, Nanoseconds>;

/// Gives each moment of each thread to the innermost range or call around it, and all of a capture to the capture.
/// It refers to the trace, which must outlive it.
class HostTime {
public:
    /// O(host spans + launches log launches).
    explicit HostTime(const Trace& trace);

    /// Adds parts that sum to the range's length. O(log + the calls in the range).
    void divide(Ref<ObservedThread> thread, TimeRange range, TimeByCause& parts) const;

    struct Stretch {
        TimeRange range;
        std::string_view cause;
    };

private:
    /// For each thread, in order and apart.
    std::vector<std::vector<Stretch>> m_stretches;
};

} // namespace heddle
