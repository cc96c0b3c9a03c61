#pragma once

#include "engine/trace/Trace.h"

#include <filesystem>

namespace heddle {

using FileContents = std::variant<Document, TracePointer>;

/// Recognises the file by its content, gzip included. Throws FileError.
FileContents openFile(const std::filesystem::path& path);

/// A dump and a trace of the same program, in either order, joined. Throws FileError.
TracePointer openTogether(const std::filesystem::path& first, const std::filesystem::path& second);
/// The same if either is a dump, and otherwise both as `openFile` gives them. Each is read once, so it may be a pipe.
std::vector<FileContents> openPair(const std::filesystem::path& first, const std::filesystem::path& second);

/// The document itself, or the trace's.
const Document& documentOf(const FileContents& contents);
/// Null for a document.
TracePointer traceOf(const FileContents& contents);
/// Whether `documentOf` can be edited and run.
bool hasCode(const FileContents& contents);

} // namespace heddle
