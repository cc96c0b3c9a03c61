#pragma once

#include "engine/base/TemporaryFolder.h"
#include "engine/formats/FileStream.h"

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace heddle::importing {

/// Whether a file that starts so is an SQLite database or an Nsight Systems report.
bool looksLikeNsys(std::string_view start);

/// A path at which SQLite can open what the stream holds. That is the file itself, unless it is gzip, a pipe, or a
/// report, which the user's `nsys` converts. Then it lies in a temporary folder that lasts as long as this object.
class ExportFile {
public:
    /// Throws FileError.
    explicit ExportFile(FileStream& stream);

    const std::filesystem::path& path() const { return m_path; }

private:
    std::filesystem::path temporary(std::string_view name);
    std::filesystem::path unpacked(FileStream& stream, std::string_view name);
    std::filesystem::path converted(const std::filesystem::path& report);

    std::string m_name;
    std::optional<TemporaryFolder> m_folder;
    std::filesystem::path m_path;
};

} // namespace heddle::importing
