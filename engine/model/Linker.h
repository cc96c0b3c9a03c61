#pragma once

#include "engine/model/Document.h"

#include <filesystem>

namespace heddle {

/// Whether the user has agreed to read files outside the document's folder.
enum class FileAccess : bool { DocumentFolder, Anywhere };

/// Reads the files that a document names and the headers that they include. Nothing else opens a file for a document,
/// so consent is enforced here. It remembers each file by size and time, so calling it after every edit costs little.
class Linker {
public:
    /// `folder` is the document's. It is empty for a document that has never been saved.
    explicit Linker(std::filesystem::path folder = {}, FileAccess access = FileAccess::DocumentFolder)
        : m_folder(std::move(folder)), m_access(access) {}

    /// Never throws for a file: what cannot be read becomes a problem, which the rules report. A header is a
    /// problem only if the document's facts show that the compiler asked for it, so link again after each compile.
    LinkedFiles link(const Document& document);

    /// The user has agreed that the document's host code is built and run. Link again after this.
    void allowHostCode() { m_allowsHostCode = true; }

    const std::filesystem::path& folder() const { return m_folder; }
    /// For the document once it has been saved in another folder. What could be read from this one still can be.
    Linker movedTo(std::filesystem::path folder) const;

private:
    struct Remembered {
        std::filesystem::file_time_type time;
        std::uintmax_t size = 0;
        LinkedFile file;
    };

    void add(LinkedFiles& linked, const std::string& path, FileRole role, const std::string& askedBy);
    void addSnapshot(LinkedFiles& linked, const Snapshot& snapshot) const;
    void addHeaders(LinkedFiles& linked, const Document& document);
    void addIncludes(LinkedFiles& linked, const BuildSettings& settings, const std::string& from,
                     std::string_view text);
    LinkedFile read(const std::string& path, FileRole role);
    bool isFile(const std::string& path) const;
    bool mayRead(const std::string& path) const;

    std::filesystem::path m_folder;
    std::vector<std::filesystem::path> m_formerFolders;
    FileAccess m_access;
    bool m_allowsHostCode = false;
    std::map<std::pair<std::string, FileRole>, Remembered> m_remembered;
};

/// Compiles until the facts are current, linking the headers that the compiler turns out to need. `compile` returns
/// nothing where there is no compiler, and the facts then stay stale. Returns the notices of takeFacts.
std::vector<std::string> compileAndLink(Document& document, Linker& linker,
                                        const std::function<std::optional<SourceFacts>()>& compile);

/// Rewrites the document's paths so that they name the same files from another folder.
void rebasePaths(Document& document, const std::filesystem::path& from, const std::filesystem::path& to);

} // namespace heddle
