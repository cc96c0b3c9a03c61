#pragma once

#include "engine/trace/Trace.h"

namespace heddle::test {

/// A made-up server of two workers, 101 and 102. Each has the graphs "W small" and "W large", of one shape, and
/// "W idle", which is never launched. The shape is load → (gemm, scale) → store, with a programmatic edge into gemm.
/// In a launch of "small" they run over 0-10, 6-50, 12-22 and 52-60 µs. "large" takes twice as long.
///
/// A worker takes a step each millisecond, small and large by turns, inside the range "step". Before step 6 it spends
/// 5 ms in "schedule", and in that step, the fourth launch of "small", store takes 30 µs more.
Trace madeUpServer(std::uint32_t steps = 20);

/// One launch of a chain of kernels that take 2 µs each. The whole name of only the last one has "Needle" in it.
Trace madeUpChain(std::uint32_t nodes);

TracePointer sealed(Trace trace);

} // namespace heddle::test
