#pragma once

namespace heddle::cuda {

/// Page faults take a third of the time of building and instantiating a large graph in fresh memory. So this has the
/// process keep what it frees, up to 256 MiB, and ask for the first half of that in huge pages.
void prepareHeapForGraphs();

} // namespace heddle::cuda
