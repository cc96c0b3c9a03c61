#pragma once

#include "engine/predict/Plan.h"

namespace heddle {

/// Whether a launch of either graph does the same work on the same buffers. O(nodes + edges).
inline bool launchTheSame(const GraphView& before, const GraphView& after) {
    return sameBuffers(before.document, after.document) &&
           disabledIn(before.topology.graph()) == disabledIn(after.topology.graph()) &&
           planUpdate(before, after).method == UpdateMethod::None;
}

} // namespace heddle
