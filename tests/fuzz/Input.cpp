#include "tests/fuzz/Input.h"

#include "engine/base/Descriptor.h"
#include "engine/base/Error.h"
#include "engine/base/TemporaryFolder.h"

#include <cstdlib>
#include <fcntl.h>

namespace heddle::fuzz {

std::filesystem::path projectFile(std::string_view path) {
    return std::filesystem::path(HEDDLE_TREE) / path;
}

std::filesystem::path fileOf(std::string_view bytes, std::string_view name) {
    static const TemporaryFolder folder("heddle-fuzz-");
    std::filesystem::path path = folder.path() / name;
    if (!Descriptor(path, O_WRONLY | O_CREAT | O_TRUNC).write(bytes)) {
        std::abort();
    }
    return path;
}

void mayRefuse(const std::function<void()>& work) {
    try {
        work();
    } catch (const Error&) {
        return;
    }
}

} // namespace heddle::fuzz
