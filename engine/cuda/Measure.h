#pragma once

#include "engine/cuda/BareExecutable.h"
#include "engine/cuda/Workload.h"

#include <functional>

namespace heddle::cuda {

struct Outlet {
    std::function<void(const Event&)> emitEvent;
    /// What kernels have printed since the last call.
    std::function<std::string()> takeKernelOutput;
};

struct MeasureOptions {
    std::uint32_t launches = 0;
    std::vector<BufferName> wholeBuffers;
    /// The CPU's calls are much of what plain streams cost, so their launches are timed with no pause between.
    LaunchMode mode = LaunchMode::Graph;
    /// If set, the timed launches after the first are of executables that it makes, where the graph allows that.
    std::function<std::unique_ptr<BareExecutable>()> makeBare;
    /// If set, it is given each batch of launches to run, and takes over what the last of them leaves allocated.
    std::function<void(std::uint32_t launches, const std::function<void()>& batch)> around;
    /// If set, it stands in for the timed launches of a graph that has a conditional or is brief. See Helpers.
    std::function<TimedLaunches(std::uint32_t launches)> timeApart;
    /// If set, it stands in for the traced launches once a span fits no node.
    std::function<std::vector<TracedLaunch>(std::uint32_t launches)> traceApart;
};

/// Resets the buffers, launches once and reports the results; then times `launches` launches untraced, and traces as
/// many. One of each comes first, so that a timeline can be shown at once. Emits everything from the log to RunEnded.
void measure(Resources& resources, Workload& workload, const MeasureOptions& options, const Outlet& outlet);

} // namespace heddle::cuda
