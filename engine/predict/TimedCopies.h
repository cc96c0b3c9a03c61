#pragma once

#include "engine/model/Topology.h"

#include <set>

namespace heddle {

/// The graph memory that a launch leaves allocated.
std::set<BufferName> escapingBuffers(const Topology& topology);

/// Whether the timed launches are shared among several executables, by Heddle and by an exported program. With a
/// conditional or a memcpy node, two executables of one graph can differ by an eighth. Copies of a large graph would
/// take too long to make, and each copy of one that leaves memory allocated would keep its own.
bool isTimedOnCopies(const Topology& topology);

/// Whether CUPTI must be tracing when the graph is instantiated and first launched. A loop body reports each iteration
/// only if tracing was on at instantiation.
bool mustTraceFirstLaunch(const Topology& topology, bool hasCupti);

/// What the untraced launches of a run are timed on.
enum class TimingMethod : std::uint8_t {
    /// The executable graph that the user sees. Its user objects add over a microsecond to each launch.
    OwnExecutable,
    /// Executable graphs without user objects, made for the purpose.
    BareExecutables,
    /// A second process. Once CUPTI is loaded, a conditional's body runs up to a fifth slower, traced or not.
    ProcessWithoutCupti
};

/// `isHelper` is true in such a second process, whose memory the user does not watch.
TimingMethod timingMethodFor(const Topology& topology, bool hasCupti, bool isHelper);

} // namespace heddle
