#pragma once

#include "engine/gpu/execute/Memory.h"
#include "engine/gpu/execute/Resources.h"

namespace heddle::cuda {

/// A launch has run out of memory. It keeps all that it had mapped by then, which is the rest of the GPU: no trim, free
/// or destroy gives that back, and so the process must end.
class MemoryStranded : public Error {
public:
    using Error::Error;
};

/// Calls `launch`, unless the graph's allocations cannot fit. Both kinds of Error name them, with their sizes.
void withGraphMemory(Memory& memory, const Revision& revision, const std::function<void()>& launch);

} // namespace heddle::cuda
