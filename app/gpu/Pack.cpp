
#include "app/gpu/Commands.h"
#include "engine/base/Demangle.h"
#include "engine/protocol/record/RecordFiles.h"
#include "engine/protocol/record/RecordProgram.h"

#include <link.h>

#include <algorithm>
#include <array>

namespace heddle::recorder {
namespace {

/// The C and C++ runtimes stay the host's, since its GPU driver is built against them.
bool belongsToHost(const std::filesystem::path& library) {
    constexpr std::array prefixes{"ld-",         "libc.",      "libm.",     "libdl.",    "librt.",
                                  "libpthread.", "libstdc++.", "libgcc_s.", "libresolv."};
    const std::string name = library.filename();
    return std::ranges::any_of(prefixes, [&](const char* prefix) { return name.starts_with(prefix); });
}

std::vector<std::filesystem::path> loadedLibraries() {
    std::vector<std::filesystem::path> libraries;
    dl_iterate_phdr(
        [](dl_phdr_info* loaded, std::size_t /*size*/, void* found) {
            if (const std::filesystem::path path = loaded->dlpi_name; path.is_absolute()) {
                static_cast<decltype(libraries)*>(found)->push_back(path);
            }
            return 0;
        },
        &libraries);
    return libraries;
}

} // namespace

int packCommand() {
    const SpoolFolder stage({});
    const std::filesystem::path& top = stage.path();
    create_directories(top / "bin");
    create_directories(top / "lib/heddle");
    create_symlink(std::filesystem::read_symlink("/proc/self/exe"), top / "bin/heddle-gpu");
    create_symlink(recorderLibrary(), top / "lib/libheddle-record.so");
    loadLongNameDemangler();
    for (const std::filesystem::path& library : loadedLibraries()) {
        if (!belongsToHost(library)) {
            create_symlink(library, top / "lib/heddle" / library.filename());
        }
    }
    RecordedProgram tar({"tar", "-czhf", "-", "-C", top, "bin", "lib"}, {});
    std::optional<int> status;
    while (!status) {
        status = tar.wait(std::chrono::seconds(1));
    }
    return *status == 0 ? 0 : 2;
}

} // namespace heddle::recorder
