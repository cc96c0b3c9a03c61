#pragma once

#include "engine/update/Plan.h"

namespace heddle {

/// What it takes to turn `from` into `to`, a node of the same kind, or nothing if the driver would see no difference.
/// `sameKernels` is sameCode of the two documents, which is too dear to ask for each node.
std::optional<Reason> changeOfNode(const GraphView& before, const Node& from, const GraphView& after, const Node& to,
                                   bool sameKernels);

} // namespace heddle
