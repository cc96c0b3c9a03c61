#pragma once

#include "engine/base/Shared.h"
#include "engine/model/Operation.h"

#include <set>

namespace heddle {

/// Paths are relative to the document's folder.
struct BuildSettings {
    /// CUDA source, or PTX, cubin or fatbin. Source files are compiled as one unit, ahead of the document's own source.
    std::vector<std::string> files;
    std::vector<std::string> includes;
    /// "NAME" or "NAME=VALUE".
    std::vector<std::string> defines;
    /// Such as "sm_90a". Empty means that of the GPU.
    std::string architecture;
    /// For the compiler, such as "--use_fast_math".
    std::vector<std::string> flags;
    /// The lines of the host code, which holds the functions of call nodes, and what it links: "cublas".
    std::vector<std::string> hostSource;
    std::vector<std::string> libraries;

    /// Before Hopper there is no PDL: its functions do nothing, and programmatic edges become default edges.
    bool isBeforeHopper() const;
    std::string hostCode() const;

    bool operator==(const BuildSettings&) const = default;
};

/// What messages call the host code, in the place of a file's name.
inline constexpr const char* hostCodeName = "host code";

/// Nothing if Heddle passes the flag to the compiler. Flags that name files or programs are refused.
std::optional<std::string> whyNotFlag(const std::string& flag);

enum class FileRole : std::uint8_t { Source, Header, Binary, Data };

/// A file that the document names, or that its source includes, as it was last read.
struct LinkedFile {
    /// Relative to the document's folder, in its shortest form.
    std::string path;
    FileRole role = FileRole::Source;
    std::uint64_t hash = 0;
    /// A recording keeps those of sources and headers only.
    Shared<std::string> contents;

    bool operator==(const LinkedFile& other) const {
        return path == other.path && role == other.role && hash == other.hash;
    }
};

/// "./a/../b.cu" is "b.cu".
std::string shortestPath(const std::string& path);

/// Why a file was not read.
struct LinkProblem {
    std::string path;
    FileRole role = FileRole::Source;
    /// A sentence that names the file, the cause, and what asked for it.
    std::string message;
    /// It lies outside the document's folder, and the user has not agreed to that.
    bool needsConsent = false;

    bool operator==(const LinkProblem&) const = default;
};

struct LinkedFiles {
    std::vector<LinkedFile> files;
    std::vector<LinkProblem> problems;
    /// The user has agreed that this document's host code is built and run.
    bool allowsHostCode = false;

    const LinkedFile* find(const std::string& path) const;
    bool operator==(const LinkedFiles&) const = default;
};

/// Everything that the compiler needs. It reads no file of the user's itself, so it can run on another machine.
struct Code {
    std::string source;
    BuildSettings settings;
    /// All but data.
    std::vector<LinkedFile> files;
    /// Templates to instantiate: "scale<float, 4>".
    std::vector<FunctionName> instances;
};

/// Over all but the instances. For a source alone, its stableHash.
std::uint64_t hashOfCode(std::string_view source, const BuildSettings& settings, std::span<const LinkedFile> files);

} // namespace heddle
