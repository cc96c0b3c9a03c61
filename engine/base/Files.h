#pragma once

#include <filesystem>
#include <string>

namespace heddle {

/// The whole file, decompressed if it is gzip. Throws FileError.
std::string readFile(const std::filesystem::path& path);
/// The same, but never decompressed: raw data may start with any bytes. Throws Error with the cause alone.
std::string readExactly(const std::filesystem::path& path);

} // namespace heddle
