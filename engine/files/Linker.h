#pragma once

#include "engine/graph/Document.h"

#include <filesystem>

namespace heddle {

/// Whether the user has agreed to read files outside the document's folder.
enum class FileAccess : bool { DocumentFolder, Anywhere };

/// Reads the files that a document names and the headers that they include. It remembers each by size and time, so
/// calling it after every edit costs little.
class Linker {
public:
    /// `folder` is the document's. It is empty for a document that has never been saved.
    explicit Linker(std::filesystem::path folder = {}, FileAccess access = FileAccess::DocumentFolder)
        : m_folder(std::move(folder)), m_access(access) {}

    /// Never throws for a file: what cannot be read becomes a problem, which the rules report.
    LinkedFiles link(const Document& document);

    const std::filesystem::path& folder() const { return m_folder; }
    FileAccess access() const { return m_access; }

private:
    struct Remembered {
        std::filesystem::file_time_type time;
        std::uintmax_t size = 0;
        LinkedFile file;
    };

    void add(LinkedFiles& linked, const std::string& path, FileRole role, const std::string& askedBy);
    void addIncludes(LinkedFiles& linked, const BuildSettings& settings, const std::string& from,
                     std::string_view text);
    LinkedFile read(const std::string& path, FileRole role);
    bool isInsideFolder(const std::string& path) const;

    std::filesystem::path m_folder;
    FileAccess m_access;
    std::map<std::pair<std::string, FileRole>, Remembered> m_remembered;
};

/// Rewrites the document's paths so that they name the same files from another folder.
void rebasePaths(Document& document, const std::filesystem::path& from, const std::filesystem::path& to);

} // namespace heddle
