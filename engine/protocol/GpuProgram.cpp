#include "engine/protocol/GpuProgram.h"

#include <dlfcn.h>

#include <cstring>

namespace heddle {

std::filesystem::path findGpuProgram() {
    Dl_info library{};
    dladdr(reinterpret_cast<void*>(&findGpuProgram), &library);
    std::error_code unknown;
    const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe", unknown).parent_path();
    // For a program this is the word that started it, which is no path if it was found on PATH.
    const std::filesystem::path own = std::strchr(library.dli_fname, '/') != nullptr
                                          ? std::filesystem::canonical(library.dli_fname, unknown).parent_path()
                                          : program;
    // Beside the program, installed, in a build folder, or packed beside a library's caller.
    for (const std::filesystem::path& folder : {own, own / HEDDLE_PROGRAMS_FROM_LIBRARIES, own / "../bin", program}) {
        if (folder.is_absolute() && is_regular_file(folder / "heddle-gpu", unknown)) {
            return folder / "heddle-gpu";
        }
    }
    return {};
}

} // namespace heddle
