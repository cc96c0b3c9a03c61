#pragma once

#include "engine/gpu/execute/Workload.h"
#include "engine/gpu/measure/Helpers.h"
#include "engine/predict/TimedCopies.h"

#include <functional>

namespace heddle::cuda {

class Replay;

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
    TimingMethod timing = TimingMethod::OwnExecutable;
    /// For TimingMethod::BareExecutables.
    std::set<NodeName> disabled;
    /// If set, it is given each batch of launches to run, and takes over what the last of them leaves allocated.
    std::function<void(std::uint32_t launches, const std::function<void()>& batch)> around;
    /// For TimingMethod::ProcessWithoutCupti. They also take over the traced launches once a span fits no node.
    Helpers* helpers = nullptr;
    /// For a snapshot. Each launch then starts from the saved memory.
    Replay* replay = nullptr;
};

/// Resets the buffers, launches once and reports the results; then times `launches` launches untraced, and traces as
/// many. Emits everything from the log to RunEnded.
void measure(Resources& resources, Workload& workload, const MeasureOptions& options, const Outlet& outlet);

} // namespace heddle::cuda
