#pragma once

#include "engine/predict/Plan.h"

#include <fmt/format.h>

namespace heddle {

/// What an update reports for a call of cuGraphNodeSetEnabled.
inline Reason reasonForEnabling(const NodeName& node, bool isEnabled) {
    return {UpdateMethod::Node,
            {node},
            fmt::format("{} was {} in this executable graph.", node.text, isEnabled ? "enabled" : "disabled")};
}

} // namespace heddle
