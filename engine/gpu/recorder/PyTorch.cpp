#include "engine/gpu/recorder/Recorder.h"
#include "engine/gpu/toolkit/Redirect.h"

#include <dlfcn.h>
#include <link.h>

namespace heddle::recorder {
namespace {

/// c10::Device.
struct TorchDevice {
    std::int8_t type;
    std::int8_t index;
};

// The caching allocator calls this function of libc10 for each block that it hands out or takes back, whatever its
// settings. Unlike its history, that has no owner, so a program that reads the history is not disturbed.
constexpr const char* reportSymbol = "_ZN3c1027reportMemoryUsageToProfilerEPvlmmNS_6DeviceE";
void (*reportToPyTorch)(void* block, std::int64_t change, std::size_t used, std::size_t reserved,
                        TorchDevice) = nullptr;

void reportBlock(void* block, std::int64_t change, std::size_t used, std::size_t reserved, TorchDevice device) {
    if (Recorder* recorder = Recorder::active()) {
        const int programErrno = errno;
        const Tensors::Totals totals{static_cast<std::uint8_t>(device.index), {used}, {reserved}};
        try {
            change > 0 ? recorder->tensors().made(numberOf(block), {static_cast<std::uint64_t>(change)}, totals)
                       : recorder->tensors().freed(numberOf(block), totals);
        } catch (...) {
            recorder->spool().close();
        }
        errno = programErrno;
    }
    reportToPyTorch(block, change, used, reserved, device);
}

} // namespace

bool followPyTorch(Spool& spool) {
    const std::string path = loadedLibrary(pyTorchAllocator);
    void* library = path.empty() ? nullptr : dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    link_map* map = nullptr;
    if (library == nullptr || dlinfo(library, RTLD_DI_LINKMAP, static_cast<void*>(&map)) != 0) {
        return false;
    }
    reportToPyTorch = reinterpret_cast<decltype(reportToPyTorch)>(dlsym(library, reportSymbol));
    bool isImported = false;
    const auto replacementOf = [&](std::string_view name) {
        isImported = isImported || name == reportSymbol;
        return name == reportSymbol ? addressOf(reportBlock) : nullptr;
    };
    if (reportToPyTorch == nullptr || !toolkit::replaceImports(map->l_ld, replacementOf) || !isImported) {
        spool.notice(raw::NoticeKind::Incomplete,
                     "This version of PyTorch does not report its allocations, so tensors are not recorded.");
    }
    return true;
}

} // namespace heddle::recorder
