#pragma once

#include "engine/recording/Recording.h"

#include <filesystem>

namespace heddle {

using FileContents = std::variant<Document, Recording>;

/// Recognises the file by its content, gzip included. Throws FileError.
FileContents openFile(const std::filesystem::path& path);

/// The document itself, or that of the recording's latest run.
const Document& documentOf(const FileContents& contents);

} // namespace heddle
