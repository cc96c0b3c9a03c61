#pragma once

#include "engine/gpu/replay/Replay.h"
#include "engine/protocol/Requests.h"

namespace heddle::cuda {

/// Answers a question about one launch of a snapshot, with a graph in which the nodes run one at a time between probes.
/// If a kernel faults, it emits what it has learnt, and then throws.
void debugLaunch(Resources& resources, Replay& replay, const Revision& revision, const DebugRequest& request,
                 const Outlet& outlet);

} // namespace heddle::cuda
