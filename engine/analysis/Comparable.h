#pragma once

#include "engine/trace/Trace.h"

namespace heddle {

/// Two observed graphs as documents of one graph each, for planUpdate and compareGraphs.
struct ComparableGraphs {
    Document before;
    Document after;
    /// What could differ without showing. Each is a sentence.
    std::vector<std::string> unknown;
};

/// Arguments, addresses and sizes become fields where both graphs know them, and are left out of both where one does
/// not. Nodes pair by position, as the driver pairs them; if their numbers differ, by runs of like nodes. An old node
/// takes the name of its partner, or else is called "old n7". Both graphs must have edges.
ComparableGraphs comparableGraphs(const ObservedGraph& before, const ObservedGraph& after);

} // namespace heddle
