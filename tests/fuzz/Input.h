#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

namespace heddle::fuzz {

/// A file of the project, by its path from the top.
std::filesystem::path projectFile(std::string_view path);
/// Writes a file in a folder that lasts as long as the fuzzer.
std::filesystem::path fileOf(std::string_view bytes, std::string_view name = "input");
/// The work may throw Error. Anything else is a fault.
void mayRefuse(const std::function<void()>& work);

} // namespace heddle::fuzz
