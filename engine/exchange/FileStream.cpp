#include "engine/exchange/FileStream.h"

#include "engine/base/Error.h"
#include "engine/base/Limits.h"

#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <utility>

namespace heddle {
namespace {

/// Small enough to stay in the processor's cache between reading and parsing.
constexpr unsigned streamPartSize = 1U << 17U;
constexpr const char* inputTooLarge = "the contents pass the limit of 8 GiB";

void appendUtf8(std::string& text, std::uint32_t point) {
    const unsigned continuations = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
    const std::uint32_t lead = continuations == 0 ? 0 : 0xff80U >> continuations;
    text += static_cast<char>(lead | (point >> (6 * continuations)));
    for (unsigned rest = continuations; rest-- > 0;) {
        text += static_cast<char>(0x80U | ((point >> (6 * rest)) & 0x3fU));
    }
}

/// Decompresses all of the file and keeps none of it. A pipe cannot be read twice.
bool expandsPastLimit(const std::string& name) {
    std::error_code unknown;
    const std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file(
        std::filesystem::is_regular_file(name, unknown) ? gzopen(name.c_str(), "rb") : nullptr, gzclose);
    std::string part(streamPartSize, '\0');
    std::uint64_t total = 0;
    for (int got = 0;
         file && total <= limits::inputBytes && (got = gzread(file.get(), part.data(), part.size())) > 0;) {
        total += got;
    }
    return total > limits::inputBytes;
}

} // namespace

FileStream::FileStream(const std::filesystem::path& path) : m_name(path.string()), m_file(nullptr, gzclose) {
    std::error_code unknown;
    if (std::filesystem::is_directory(path, unknown)) {
        throw FileError(m_name, "this is a folder, not a file");
    }
    if (const auto size = std::filesystem::file_size(path, unknown); !unknown && size > limits::inputBytes) {
        throw FileError(m_name, inputTooLarge);
    }
    m_file.reset(gzopen(m_name.c_str(), "rb"));
    if (!m_file) {
        throw FileError(m_name, std::strerror(errno));
    }
    appendBytes(m_buffer);
    detectEncoding();
}

void FileStream::detectEncoding() {
    const auto zeroAt = [&](std::size_t index) { return m_buffer[index] == '\0'; };
    const bool alternates =
        m_buffer.size() >= 4 && zeroAt(0) != zeroAt(1) && zeroAt(0) == zeroAt(2) && zeroAt(1) == zeroAt(3);
    if (m_buffer.starts_with("\xff\xfe") || (alternates && zeroAt(1))) {
        m_encoding = Encoding::Utf16Little;
    } else if (m_buffer.starts_with("\xfe\xff") || alternates) {
        m_encoding = Encoding::Utf16Big;
    }
    if (m_encoding != Encoding::Bytes) {
        m_undecoded = std::exchange(m_buffer, {});
        decodeUtf16();
    }
    while (m_buffer.starts_with("\xef\xbb\xbf")) {
        m_buffer.erase(0, 3);
    }
}

bool FileStream::appendBytes(std::string& to) {
    if (m_broken) {
        return false;
    }
    // Finding out by keeping 8 GiB would exhaust most machines first.
    constexpr std::size_t mostUnmeasured = std::size_t{1} << 28U;
    if (m_buffer.size() > mostUnmeasured && !std::exchange(m_isMeasured, true) && gzdirect(m_file.get()) == 0 &&
        expandsPastLimit(m_name)) {
        throw FileError(m_name, inputTooLarge);
    }
    const std::size_t before = to.size();
    to.resize(before + streamPartSize);
    const int got = std::max(gzread(m_file.get(), to.data() + before, streamPartSize), 0);
    to.resize(before + got);
    int status = Z_OK;
    gzerror(m_file.get(), &status);
    if (status == Z_ERRNO) {
        throw FileError(m_name, std::strerror(errno));
    }
    m_broken = status != Z_OK;
    m_total += got;
    if (m_total > limits::inputBytes) {
        throw FileError(m_name, inputTooLarge);
    }
    return got > 0;
}

void FileStream::decodeUtf16() {
    const std::size_t high = m_encoding == Encoding::Utf16Big ? 0 : 1;
    const auto unitAt = [&](std::size_t at) -> std::uint32_t {
        return static_cast<unsigned char>(m_undecoded[at + high]) * 256U +
               static_cast<unsigned char>(m_undecoded[at + 1 - high]);
    };
    std::size_t at = 0;
    for (; at + 2 <= m_undecoded.size(); at += 2) {
        std::uint32_t point = unitAt(at);
        if ((point & 0xfc00U) == 0xd800) {
            if (at + 4 > m_undecoded.size()) {
                break;
            }
            if ((unitAt(at + 2) & 0xfc00U) == 0xdc00) {
                at += 2;
                point = 0x10000 + ((point & 0x3ffU) << 10U) + (unitAt(at) & 0x3ffU);
            }
        }
        appendUtf8(m_buffer, point >= 0xd800 && point < 0xe000 ? 0xfffd : point);
    }
    m_undecoded.erase(0, at);
}

bool FileStream::readMore() {
    if (m_encoding == Encoding::Bytes) {
        return appendBytes(m_buffer);
    }
    const bool gotMore = appendBytes(m_undecoded);
    decodeUtf16();
    return gotMore;
}

void FileStream::readRest() {
    while (readMore()) {
    }
}

} // namespace heddle
