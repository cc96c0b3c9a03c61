#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

struct gzFile_s;

namespace heddle {

/// A file's contents a part at a time, so that a trace of gigabytes is never in memory at once. Gzip is undone, a
/// byte-order mark is dropped, and UTF-16 comes out as UTF-8. Every member throws FileError.
class FileStream {
public:
    explicit FileStream(const std::filesystem::path& path);

    const std::string& name() const { return m_name; }
    /// What has been read and not yet erased by the caller.
    std::string& buffer() { return m_buffer; }
    /// Appends the next part to the buffer. False at the end.
    bool readMore();
    void readRest();
    /// Whether the gzip data stopped early or was damaged. What came before has been delivered.
    bool isBroken() const { return m_broken; }

private:
    enum class Encoding : std::uint8_t { Bytes, Utf16Little, Utf16Big };

    bool appendBytes(std::string& to);
    void detectEncoding();
    void decodeUtf16();

    std::string m_name;
    std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> m_file;
    std::string m_buffer;
    std::string m_undecoded;
    Encoding m_encoding = Encoding::Bytes;
    std::uint64_t m_total = 0;
    bool m_broken = false;
    bool m_isMeasured = false;
};

} // namespace heddle
