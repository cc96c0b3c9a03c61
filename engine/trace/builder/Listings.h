#pragma once

#include "engine/trace/builder/Draft.h"

namespace heddle::building {

struct DescribedNode {
    Operation operation;
    NodeDetails details;
};

/// Parameters of another kind are ignored.
DescribedNode describeNode(Context& context, Kind kind, const raw::Params& params);

/// The nodes keep their positions, and are called n0, n1 and so on. Throws Contradiction for broken nesting or edges.
ObservedGraph graphOf(Context& context, const raw::Listing& listing, const std::string& name);

/// Its nodes' kinds and its edges alone, for which no other record is needed.
Topology topologyOf(raw::Listing listing);

} // namespace heddle::building
