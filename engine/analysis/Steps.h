#pragma once

#include "engine/analysis/Idle.h"
#include "engine/analysis/Spread.h"

namespace heddle {

/// The GPU's time in one step. Overlap counts once, for the earlier span.
struct StepWork {
    Nanoseconds nodes{};
    /// Inside graph launches, while nothing ran.
    Nanoseconds gaps{};
    /// Outside graphs. Memsets count as copies.
    Nanoseconds kernels{};
    Nanoseconds copies{};
    std::size_t kernelCount = 0;
    std::size_t copyCount = 0;

    Nanoseconds busy() const { return nodes + kernels + copies; }
};

/// A program's repeating step: the shortest sequence of graph launches, by topology, that goes on repeating.
struct Steps {
    Ref<ObservedProcess> process;
    std::size_t launchesInStep = 0;
    /// In steady state. The others are set apart: the first ones, and those with an interrupted launch.
    std::size_t count = 0;
    std::size_t warmUp = 0;
    std::size_t interrupted = 0;
    /// When steady state began.
    Nanoseconds start{};
    /// Of the steady steps, each less the profiler's time in it.
    Spread withoutProfiler;

    /// The rest is of the median step, so that parts sum to a whole. It is the one that lies nearest to the medians
    /// both with and without the profiler's time.
    TimeRange median;
    Ref<ObservedLaunch> firstLaunch;
    /// Nothing if the steps were not traced.
    std::optional<StepWork> work;
    /// What the launching thread did while the GPU was idle, or else throughout. The longest comes first.
    std::vector<HostPart> host;
    /// The calls in which the process waited for the GPU, and the time in those and in copies that blocked.
    std::size_t waitCount = 0;
    Nanoseconds waiting{};

    Nanoseconds profiler() const { return profilersTimeIn(host); }
};

/// Of the process that launches the busiest graph. Nothing if no sequence repeats three times. `idle` is the trace's.
std::optional<Steps> stepsOf(const Trace& trace, const std::vector<IdlePeriod>& idle);

} // namespace heddle
