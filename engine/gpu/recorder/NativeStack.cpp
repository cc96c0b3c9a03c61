#include "engine/gpu/recorder/NativeStack.h"

#include <link.h>
#include <unwind.h>

#include <filesystem>

namespace heddle::recorder {
namespace {

/// Until `visit` returns true.
template <class Visit>
void visitLoadedFiles(Visit visit) {
    dl_iterate_phdr([](dl_phdr_info* info, std::size_t /*size*/,
                       void* each) { return (*static_cast<Visit*>(each))(*info) ? 1 : 0; },
                    &visit);
}

} // namespace

LoadedFile loadedFileAt(std::uintptr_t address) {
    LoadedFile found;
    visitLoadedFiles([&](const dl_phdr_info& info) {
        for (const ElfW(Phdr) & segment : std::span(info.dlpi_phdr, info.dlpi_phnum)) {
            const std::uintptr_t start = info.dlpi_addr + segment.p_vaddr;
            if (segment.p_type == PT_LOAD && address >= start && address - start < segment.p_memsz) {
                found = {info.dlpi_name, info.dlpi_addr, start, start + segment.p_memsz};
            }
        }
        return found.end != 0;
    });
    if (std::error_code gone; found.end != 0) {
        found.path = found.path.empty() ? std::filesystem::read_symlink("/proc/self/exe", gone)
                                        : std::filesystem::absolute(found.path, gone);
    }
    return found;
}

std::string loadedLibrary(std::string_view name) {
    std::string found;
    visitLoadedFiles([&](const dl_phdr_info& info) {
        const std::string_view path = info.dlpi_name;
        found = path.substr(path.rfind('/') + 1) == name ? path : "";
        return !found.empty();
    });
    return found;
}

std::span<std::uintptr_t> readNativeStack(std::span<std::uintptr_t> room, const LoadedFile& last) {
    struct Walk {
        std::span<std::uintptr_t> room;
        const LoadedFile& last;
        std::size_t count = 0;
    } walk{room, last};
    _Unwind_Backtrace(
        [](_Unwind_Context* context, void* state) {
            auto& [room, last, count] = *static_cast<Walk*>(state);
            const std::uintptr_t next = _Unwind_GetIP(context);
            if (next == 0 || count == room.size() || (next >= last.start && next < last.end)) {
                return _URC_END_OF_STACK;
            }
            room[count++] = next - 1;
            return _URC_NO_REASON;
        },
        &walk);
    return room.first(walk.count);
}

} // namespace heddle::recorder
