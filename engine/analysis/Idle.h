#pragma once

#include "engine/analysis/HostTime.h"

namespace heddle {

/// The cause is a view of the trace.
struct HostPart {
    std::string_view cause;
    Nanoseconds time{};
};

std::vector<HostPart> longestFirst(const TimeByCause& parts);
Nanoseconds profilersTimeIn(const std::vector<HostPart>& parts);

/// The time between two traced launches of one process on one GPU.
struct IdlePeriod {
    Ref<ObservedProcess> process;
    Ref<ObservedLaunch> before;
    Ref<ObservedLaunch> after;
    TimeRange range;
    /// The part of `range` in which the process ran nothing else on that GPU either.
    Nanoseconds idle{};
    /// That time, divided among what the thread that launched `after` was doing. Never empty; the longest comes first.
    std::vector<HostPart> parts;
};

/// In order of time. None if the trace does not know the time between launches. O((spans + host spans) log).
std::vector<IdlePeriod> idlePeriodsOf(const Trace& trace);

/// A cause as the window and the text report show it.
std::string causeName(std::string_view cause);

struct IdleCause {
    Ref<ObservedProcess> process;
    std::string_view cause;
    std::size_t periods = 0;
    Nanoseconds total{};
    Nanoseconds median{};
    /// Its largest part, and the period of that.
    Nanoseconds longest{};
    TimeRange longestPeriod;
};

/// One for each process and cause, with the most idle time first.
std::vector<IdleCause> idleByCause(const std::vector<IdlePeriod>& periods);

} // namespace heddle
