#pragma once

#include <filesystem>
#include <string>

namespace heddle {

/// The whole file, decompressed if it is gzip. Throws FileError.
std::string readFile(const std::filesystem::path& path);

} // namespace heddle
