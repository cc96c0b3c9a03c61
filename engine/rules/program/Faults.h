#pragma once

#include "engine/trace/Observations.h"

#include <map>
#include <set>

namespace heddle::diagnosis {

/// After one of these errors, every call of the process fails in the same way.
bool isFault(const FailedCall& failure);

/// A process's first fault, and what the recording shows of its cause.
struct Fault {
    const FailedCall* call = nullptr;
    /// The launch that never finished, though all the work before it did. None unless it was traced.
    Ref<ObservedLaunch> launch;
    /// Its nodes that left no span, though every node that they wait for did.
    std::set<NodeIndex> running;
};

std::map<Ref<ObservedProcess>, Fault> faultsOf(const Trace& trace, const Observations& seen);

} // namespace heddle::diagnosis
