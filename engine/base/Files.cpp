#include "engine/base/Files.h"

#include "engine/base/Error.h"
#include "engine/base/Limits.h"

#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <memory>
#include <vector>

namespace heddle {

std::string readFile(const std::filesystem::path& path) {
    const std::string name = path.string();
    std::error_code unknown;
    if (std::filesystem::is_directory(path, unknown)) {
        throw FileError(name, "this is a folder, not a file");
    }
    const std::string tooLarge = "the contents pass the limit of 8 GiB";
    if (const auto size = std::filesystem::file_size(path, unknown); !unknown && size > limits::inputBytes) {
        throw FileError(name, tooLarge);
    }
    const std::unique_ptr<gzFile_s, decltype(&gzclose)> file(gzopen(name.c_str(), "rb"), gzclose);
    if (!file) {
        throw FileError(name, std::strerror(errno));
    }
    std::string contents;
    std::vector<char> block(std::size_t{1} << 18U);
    for (int got = 0; (got = gzread(file.get(), block.data(), block.size())) > 0;) {
        if (contents.size() + got > limits::inputBytes) {
            throw FileError(name, tooLarge);
        }
        contents.append(block.data(), got);
    }
    int status = Z_OK;
    gzerror(file.get(), &status);
    if (status != Z_OK) {
        throw FileError(name, status == Z_ERRNO ? std::strerror(errno) : "the gzip data is damaged or cut short");
    }
    return contents;
}

std::string readExactly(const std::filesystem::path& path) {
    std::error_code error;
    const std::uintmax_t size = file_size(path, error);
    std::string contents(error ? 0 : size, '\0');
    errno = 0;
    if (error || !std::ifstream(path, std::ios::binary).read(contents.data(), std::ssize(contents))) {
        throw Error(error ? error.message() : errno != 0 ? std::strerror(errno) : "it changed while it was read");
    }
    return contents;
}

} // namespace heddle
