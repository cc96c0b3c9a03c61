#include "app/gpu/Heap.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>

namespace heddle::cuda {

/// All of this is advice, so failures are ignored.
void prepareHeapForGraphs() {
    constexpr int mebibyte = 1 << 20;
    constexpr int kept = 256 * mebibyte;
    constexpr int usualPad = mebibyte / 8;
    mallopt(M_MMAP_THRESHOLD, 32 * mebibyte);
    mallopt(M_TRIM_THRESHOLD, kept);

    // The heap grows by the whole pad at its next step. That takes addresses only, until they are used.
    mallopt(M_TOP_PAD, kept / 2);
    auto* const before = static_cast<char*>(sbrk(0));
    void* volatile step = std::malloc(mebibyte);
    auto* const after = static_cast<char*>(sbrk(0));
    char* const start = before - reinterpret_cast<std::uintptr_t>(before) % getpagesize();
    madvise(start, after - start, MADV_HUGEPAGE);
    std::free(step);
    // With so large a pad, other threads' heaps would never be given back.
    mallopt(M_TOP_PAD, usualPad);
}

} // namespace heddle::cuda
