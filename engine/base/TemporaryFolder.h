#pragma once

#include <filesystem>
#include <string_view>
#include <utility>

namespace heddle {

/// A new folder that only this user can enter. It is removed with this object, whatever it holds.
class TemporaryFolder {
public:
    /// Under TMPDIR, with a name that starts so. Throws Error.
    explicit TemporaryFolder(std::string_view prefix);
    /// Beside an output, so that it can be renamed to that when it is whole. Throws OutputError.
    static TemporaryFolder beside(const std::filesystem::path& output);

    TemporaryFolder(TemporaryFolder&& other) noexcept : m_path(other.release()) {}
    TemporaryFolder& operator=(TemporaryFolder&&) = delete;
    ~TemporaryFolder();

    const std::filesystem::path& path() const { return m_path; }
    /// Leaves the folder to the caller.
    std::filesystem::path release() { return std::exchange(m_path, {}); }

private:
    TemporaryFolder() = default;
    /// Leaves the cause of a failure in errno.
    bool make(const std::filesystem::path& start);

    std::filesystem::path m_path;
};

} // namespace heddle
