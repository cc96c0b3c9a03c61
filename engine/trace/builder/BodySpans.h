#pragma once

#include "engine/trace/Trace.h"

namespace heddle::building {

/// The driver gives a span in a conditional's body no correlation id, so only its executable is known.
struct BodySpan {
    Ref<GpuSpan> span;
    Ref<ObservedExecutable> executable;
    /// The one that it claims to be, if there is such a node.
    Ref<Node> node;
};

/// Gives each its launch, by time: the launches of one executable never overlap. The spans from `firstSpan` on are
/// those of this process.
void placeBodySpans(Trace& trace, std::size_t firstSpan, const std::vector<BodySpan>& spans);

} // namespace heddle::building
