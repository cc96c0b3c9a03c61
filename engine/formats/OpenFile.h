#pragma once

#include "engine/trace/Recording.h"

#include <filesystem>

namespace heddle {

struct Trace;
using TracePointer = std::shared_ptr<const Trace>;

using FileContents = std::variant<Document, Recording, TracePointer>;

/// Recognises the file by its content, gzip included. Throws FileError.
FileContents openFile(const std::filesystem::path& path);

/// A dump and a trace of the same program, in either order, joined. Throws FileError.
TracePointer openTogether(const std::filesystem::path& first, const std::filesystem::path& second);

/// The document itself, that of the recording's latest run, or the trace's graphs.
const Document& documentOf(const FileContents& contents);

} // namespace heddle
