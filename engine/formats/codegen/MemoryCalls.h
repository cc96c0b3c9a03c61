#pragma once

#include "engine/formats/codegen/GraphCalls.h"
#include "engine/formats/codegen/JournalSteps.h"

namespace heddle::exporting {

/// Writes the calls of a step on a pool or on graph memory. `before` is that source as the step found it, or null.
void addMemoryCalls(GraphCalls& calls, const JournalStep& step, const JournalNames& names,
                    const SourceDescribed* before);

} // namespace heddle::exporting
