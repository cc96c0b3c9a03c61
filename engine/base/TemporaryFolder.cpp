#include "engine/base/TemporaryFolder.h"

#include "engine/base/Error.h"
#include "engine/base/OutputTarget.h"

#include <cerrno>
#include <cstdlib>
#include <cstring>

namespace heddle {

TemporaryFolder::TemporaryFolder(std::string_view prefix) {
    const char* chosen = std::getenv("TMPDIR");
    const auto parent = std::filesystem::absolute(chosen != nullptr && *chosen != 0 ? chosen : "/tmp");
    if (!make(parent / prefix)) {
        const int cause = errno;
        throw Error(fmt::format("no folder can be made in {}: {}; set TMPDIR to a place that can be written",
                                parent.string(), std::strerror(cause)));
    }
}

TemporaryFolder TemporaryFolder::beside(const std::filesystem::path& output) {
    TemporaryFolder folder;
    if (!folder.make(output.string() + ".partial-")) {
        throw OutputError(output, errno);
    }
    return folder;
}

TemporaryFolder::~TemporaryFolder() {
    if (m_path.empty()) {
        return;
    }
    // Twice, since another process may add a file meanwhile.
    std::error_code failed;
    if (std::filesystem::remove_all(m_path, failed); failed) {
        std::filesystem::remove_all(m_path, failed);
    }
}

bool TemporaryFolder::make(const std::filesystem::path& start) {
    std::string name = start.string() + "XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
        return false;
    }
    m_path = name;
    return true;
}

} // namespace heddle
