#pragma once

#include "engine/graph/Topology.h"

#include <set>

namespace heddle {

/// The graph memory that a launch leaves allocated.
std::set<BufferName> escapingBuffers(const Topology& topology);

/// Whether the timed launches are shared among several executables, by Heddle and by an exported program. With a
/// conditional or a memcpy node, two executables of one graph can differ by an eighth. Copies of a large graph would
/// take too long to make, and each copy of one that leaves memory allocated would keep its own.
bool isTimedOnCopies(const Topology& topology);

} // namespace heddle
