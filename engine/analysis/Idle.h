#pragma once

#include "engine/trace/Trace.h"

namespace heddle {

/// The time between two traced launches of one process on one GPU.
struct IdlePeriod {
    Ref<ObservedProcess> process;
    Ref<ObservedLaunch> before;
    Ref<ObservedLaunch> after;
    TimeRange range;
    /// The part of `range` in which the process ran nothing else on that GPU either.
    Nanoseconds idle{};
    /// The innermost range or call in which the thread that launched `after` spent most of that. None if it was in
    /// none, or if the launch was queued.
    Ref<HostSpan> doing;
    /// For most of the time the launch call had already returned, so the host was not the cause.
    bool queued = false;
};

/// In order of time. None if the trace does not know the time between launches. O((spans + host spans) log).
std::vector<IdlePeriod> idlePeriodsOf(const Trace& trace);

/// "schedule", "cudaStreamSynchronize", "already launched" or "no range or call", as JSON spells it.
std::string causeOf(const Trace& trace, const IdlePeriod& period);

/// A cause as the window and the text report show it.
std::string causeName(const std::string& cause);

struct IdleCause {
    Ref<ObservedProcess> process;
    std::string cause;
    std::size_t periods = 0;
    Nanoseconds total{};
    Nanoseconds median{};
    IdlePeriod longest;
};

/// One for each process and cause, with the most idle time first.
std::vector<IdleCause> idleByCause(const Trace& trace, const std::vector<IdlePeriod>& periods);

} // namespace heddle
