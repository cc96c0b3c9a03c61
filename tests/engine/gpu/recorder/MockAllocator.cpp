#include <cstddef>
#include <cstdint>

/// Stands in for PyTorch. Built as libc10 it has the function that is told of each block, and built as libc10_cuda an
/// allocator that calls it.
namespace c10 {

struct Device {
    std::int8_t type = 1;
    std::int8_t index = 0;
};

void reportMemoryUsageToProfiler(void* block, std::int64_t change, std::size_t used, std::size_t reserved, Device);

} // namespace c10

#ifdef MOCK_ALLOCATOR
extern "C" void mockBlock(void* block, std::int64_t change) {
    static std::int64_t used = 0;
    c10::reportMemoryUsageToProfiler(block, change, used += change, std::size_t{1} << 20U, {});
}
#else
extern "C" {
int mockReports = 0;
}

void c10::reportMemoryUsageToProfiler(void*, std::int64_t, std::size_t, std::size_t, Device) {
    ++mockReports;
}
#endif
