#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <stdexcept>
#include <string>

namespace heddle {

/// A failure whose message is fit to show to the user.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A file that cannot be read or written. The message is "file:line: cause".
class FileError : public Error {
public:
    FileError(const std::string& file, const std::string& cause) : Error(fmt::format("{}: {}", file, cause)) {}
    FileError(const std::string& file, std::size_t line, const std::string& cause)
        : Error(fmt::format("{}:{}: {}", file, line, cause)) {}
};

} // namespace heddle
