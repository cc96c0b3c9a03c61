#include "engine/model/Linker.h"

#include "engine/base/Error.h"
#include "engine/base/Files.h"
#include "engine/base/Hash.h"
#include "engine/model/Includes.h"
#include "engine/model/Signatures.h"

#include <algorithm>

namespace heddle {
namespace {

/// They travel to the GPU process in one message.
constexpr std::uint64_t maxLinkedBytes = 1000U << 20U;

bool isCompiledCode(const std::string& path, std::string_view contents) {
    return contents.starts_with("\x7f"
                                "ELF") ||
           contents.starts_with("\x50\xed\x55\xba") || path.ends_with(".ptx") || path.ends_with(".cubin") ||
           path.ends_with(".fatbin");
}

} // namespace

LinkedFiles Linker::link(const Document& document) {
    LinkedFiles linked{.allowsHostCode = m_allowsHostCode};
    for (const std::string& path : document.build.files) {
        add(linked, shortestPath(path), FileRole::Source, "\"files\"");
    }
    addHeaders(linked, document);
    for (const Buffer& buffer : document.buffers) {
        for (const std::string* path : {&buffer.file, &buffer.reference}) {
            if (!path->empty()) {
                add(linked, shortestPath(*path), FileRole::Data, "buffer " + buffer.name.text);
            }
        }
    }
    if (document.snapshot) {
        addSnapshot(linked, **document.snapshot);
    }
    std::erase_if(m_remembered, [&](const auto& entry) { return linked.find(entry.first.first) == nullptr; });
    return linked;
}

/// The GPU process reads the folder itself, so its entry holds only its whole path.
void Linker::addSnapshot(LinkedFiles& linked, const Snapshot& snapshot) const {
    const std::string path = shortestPath(snapshot.folder);
    const auto refuse = [&](std::string_view cause, bool needsConsent) {
        linked.problems.push_back(
            {path, FileRole::Data, fmt::format("{}, the snapshot's data folder, {}.", path, cause), needsConsent});
    };
    std::error_code unreadable;
    if (snapshot.host.empty() && (m_folder.empty() || !is_directory(m_folder / path, unreadable))) {
        refuse("is missing. It must move with the document", false);
    } else if (snapshot.host.empty() && !mayRead(path)) {
        refuse("is outside the document's folder, so it is not read until you agree", true);
    } else {
        linked.files.push_back({path, FileRole::Data, stableHash(snapshot.id), (m_folder / path).string()});
    }
}

/// The scan comes first because it spares a compile for each header. The compiler's requests add what it has missed.
void Linker::addHeaders(LinkedFiles& linked, const Document& document) {
    std::size_t scanned = 0;
    const auto scanNewFiles = [&] {
        for (; scanned < linked.files.size(); ++scanned) {
            if (const LinkedFile file = linked.files[scanned]; file.role != FileRole::Binary) {
                addIncludes(linked, document.build, file.path, *file.contents);
            }
        }
    };
    addIncludes(linked, document.build, {}, *document.source);
    addIncludes(linked, document.build, {}, document.build.hostCode());
    scanNewFiles();
    const std::ptrdiff_t problemsInText = std::ssize(linked.problems);
    const auto requested =
        document.facts ? std::span((*document.facts)->requestedFiles) : std::span<const std::string>();
    for (const std::string& path : requested) {
        if (isFile(path)) {
            add(linked, shortestPath(path), FileRole::Header, "an #include");
        }
    }
    scanNewFiles();
    // What older code asked for is still a problem only if the text still names it.
    if (std::ssize(linked.problems) > problemsInText &&
        (!document.facts ||
         (*document.facts)->sourceHash != hashOfCode(*document.source, document.build, linked.files))) {
        linked.problems.resize(problemsInText);
    }
    std::erase_if(linked.problems, [&](const LinkProblem& problem) {
        return problem.role == FileRole::Header && std::ranges::count(requested, problem.path) == 0;
    });
}

void Linker::addIncludes(LinkedFiles& linked, const BuildSettings& settings, const std::string& from,
                         std::string_view text) {
    const auto exists = [this](const std::string& path) { return isFile(path); };
    for (const IncludeDirective& directive : includesIn(text)) {
        if (const auto path = resolveInclude(directive, from, settings, exists)) {
            add(linked, *path, FileRole::Header,
                fmt::format("line {} of {}", directive.line, from.empty() ? "the source" : from));
        }
    }
}

void Linker::add(LinkedFiles& linked, const std::string& path, FileRole role, const std::string& askedBy) {
    if (linked.find(path) != nullptr || std::ranges::count(linked.problems, path, &LinkProblem::path) > 0) {
        return;
    }
    const auto refuse = [&](std::string_view cause, bool needsConsent) {
        linked.problems.push_back(
            {path, role, fmt::format("{}, which {} names, {}.", path, askedBy, cause), needsConsent});
    };
    if (m_folder.empty()) {
        return refuse("cannot be found until the document is saved", false);
    }
    if (!mayRead(path)) {
        return refuse("is outside the document's folder, so it is not read until you agree", true);
    }
    try {
        LinkedFile file = read(path, role);
        std::uint64_t total = file.contents->size();
        for (const LinkedFile& other : linked.files) {
            total += other.contents->size();
        }
        if (total > maxLinkedBytes) {
            throw Error("together the linked files pass the limit of 1,000 MiB");
        }
        linked.files.push_back(std::move(file));
    } catch (const Error& error) {
        refuse(fmt::format("cannot be read: {}", error.what()), false);
    }
}

LinkedFile Linker::read(const std::string& path, FileRole role) {
    const std::filesystem::path whole = m_folder / path;
    std::error_code error;
    const std::uintmax_t size = file_size(whole, error);
    if (error || size > maxLinkedBytes) {
        throw Error(error ? error.message() : "it passes the limit of 1,000 MiB");
    }
    const auto time = last_write_time(whole, error);
    Remembered& known = m_remembered[{path, role}];
    if (known.file.path.empty() || known.time != time || known.size != size) {
        std::string contents = readExactly(whole);
        const bool isBinary = role == FileRole::Source && isCompiledCode(path, contents);
        known = {time, size, {path, isBinary ? FileRole::Binary : role, stableHash(contents), std::move(contents)}};
    }
    return known.file;
}

bool Linker::isFile(const std::string& path) const {
    std::error_code unreadable;
    return !m_folder.empty() && is_regular_file(m_folder / path, unreadable);
}

/// Through symbolic links too.
bool Linker::mayRead(const std::string& path) const {
    const auto holds = [&](const std::filesystem::path& folder) {
        std::error_code error;
        const std::filesystem::path inside = relative(m_folder / path, folder, error);
        return !error && !inside.empty() && *inside.begin() != "..";
    };
    return m_access == FileAccess::Anywhere || holds(m_folder) || std::ranges::any_of(m_formerFolders, holds);
}

Linker Linker::movedTo(std::filesystem::path folder) const {
    Linker moved(std::move(folder), m_access);
    moved.m_formerFolders = m_formerFolders;
    moved.m_allowsHostCode = m_allowsHostCode;
    if (!m_folder.empty()) {
        moved.m_formerFolders.push_back(m_folder);
    }
    return moved;
}

std::vector<std::string> compileAndLink(Document& document, Linker& linker,
                                        const std::function<std::optional<SourceFacts>()>& compile) {
    // A round follows another only for a header that the scan missed, or for a file that changed meanwhile.
    constexpr int maxRounds = 100;
    const auto codeOnDisk = [&] {
        return linker.link({.source = document.source, .facts = document.facts, .build = document.build});
    };
    std::vector<std::string> notices;
    for (int round = 0; round < maxRounds && document.needsCompiling(); ++round) {
        const LinkedFiles before = codeOnDisk();
        std::optional<SourceFacts> facts =
            document.hasCode() ? compile()
                               : SourceFacts{.sourceHash = document.codeHash(), .instances = document.code().instances};
        if (!facts) {
            break;
        }
        std::ranges::move(takeFacts(document, std::move(*facts)), std::back_inserter(notices));
        // Otherwise a recording keeps the files that it brought, and no buffer file is read again.
        if (codeOnDisk() != before) {
            document.linked = linker.link(document);
        }
    }
    return notices;
}

void rebasePaths(Document& document, const std::filesystem::path& from, const std::filesystem::path& to) {
    const auto rebase = [&](std::string& path) {
        if (!path.empty() && std::filesystem::path(path).is_relative()) {
            path = (from / path).lexically_normal().lexically_proximate(to).generic_string();
        }
    };
    // The document's own source finds headers beside the document, which is about to move.
    const auto isLinkedHeader = [&](const IncludeDirective& directive) {
        return directive.isQuoted && document.linked.find(directive.name) != nullptr;
    };
    if (std::ranges::any_of(includesIn(*document.source), isLinkedHeader) &&
        std::ranges::count(document.build.includes, ".") == 0) {
        document.build.includes.insert(document.build.includes.begin(), ".");
    }
    std::ranges::for_each(document.build.files, rebase);
    std::ranges::for_each(document.build.includes, rebase);
    if (document.snapshot && (*document.snapshot)->host.empty()) {
        rebase(document.snapshot->edit().folder);
    }
    for (Buffer& buffer : document.buffers) {
        rebase(buffer.file);
        rebase(buffer.reference);
    }
}

} // namespace heddle
