#pragma once

#include "engine/formats/NameTable.h"
#include "engine/formats/dot/DotGraph.h"

namespace heddle::importing {

struct DumpNode {
    Operation operation;
    NodeDetails details;
    /// The numbers of the graphs that a child or a conditional holds.
    std::vector<std::uint64_t> bodies;
};

/// From "graph_6".
std::optional<std::uint64_t> graphNumberOf(std::string_view text);

/// A kind that is new to Heddle becomes Other. `names` must fill `trace`.
DumpNode describeDumpNode(const DotNode& node, NameTable& names, const Trace& trace);

} // namespace heddle::importing
