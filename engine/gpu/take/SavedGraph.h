#pragma once

#include "engine/gpu/take/SavedBuffers.h"
#include "engine/gpu/take/SavedKernels.h"
#include "engine/trace/TraceBuilder.h"

namespace heddle::take {

/// The document of what an executable graph holds. It tells `memory` which regions the graph can reach, and adds to it
/// the variables and the host memory that are no allocations. A node that cannot be replayed becomes an empty one, and
/// Snapshot::notes says why.
Document documentOf(const Trace& trace, const HeldGraph& held, PausedProgram& program, SavedKernels& kernels,
                    ProgramMemory& memory, Snapshot snapshot);

} // namespace heddle::take
