#include "engine/formats/nsys/ExportFile.h"

#include "engine/base/ChildProcess.h"
#include "engine/base/Descriptor.h"
#include "engine/base/Error.h"
#include "engine/formats/Text.h"

#include <cerrno>
#include <cstring>
#include <fcntl.h>
#include <thread>

namespace heddle::importing {

namespace {

constexpr std::string_view sqliteSignature("SQLite format 3\0", 16);

bool isOnDiskAsRead(FileStream& stream) {
    std::error_code unknown;
    return std::filesystem::is_regular_file(stream.name(), unknown) &&
           Descriptor(stream.name(), O_RDONLY).read(0, 2) == stream.buffer().substr(0, 2);
}

std::string exportCommandFor(const std::string& report) {
    std::string word;
    for (const char c : report) {
        word += c == '\'' ? "'\\''" : std::string(1, c);
    }
    return fmt::format("nsys export --type sqlite '{}'", word);
}

std::string lastLineOf(const std::filesystem::path& log) {
    constexpr std::uintmax_t maxBytes = 400;
    std::error_code unknown;
    const std::uintmax_t size = std::filesystem::file_size(log, unknown);
    const std::string end = unknown ? "" : Descriptor(log, O_RDONLY).read(size - std::min(size, maxBytes), maxBytes);
    const std::string_view text = trimmed(end);
    std::string line(text.substr(text.find_last_of("\r\n") + 1));
    mendUtf8(line);
    return line.empty() ? "it gave no reason" : line;
}

} // namespace

bool looksLikeNsys(std::string_view start) {
    return start.starts_with(sqliteSignature) || start.starts_with("NVIDIA Tegra Profiler Report") ||
           start.starts_with("NVIDIA Nsight Systems");
}

ExportFile::ExportFile(FileStream& stream) : m_name(stream.name()), m_path(m_name) {
    const bool isPlain = isOnDiskAsRead(stream);
    if (!stream.buffer().starts_with(sqliteSignature)) {
        // nsys goes by the ending of the name.
        const bool isNamed = m_name.ends_with(".nsys-rep") || m_name.ends_with(".qdrep");
        m_path = converted(isPlain && isNamed ? m_path : unpacked(stream, "report.nsys-rep"));
    } else if (!isPlain) {
        m_path = unpacked(stream, "export.sqlite");
    }
}

std::filesystem::path ExportFile::temporary(std::string_view name) {
    try {
        return (m_folder ? *m_folder : m_folder.emplace("heddle-nsys-")).path() / name;
    } catch (const Error& error) {
        throw FileError(m_name, fmt::format("reading it takes a temporary folder, but {}", error.what()));
    }
}

std::filesystem::path ExportFile::unpacked(FileStream& stream, std::string_view name) {
    std::filesystem::path path = temporary(name);
    const Descriptor file(path, O_WRONLY | O_CREAT | O_EXCL);
    for (bool hasMore = true; hasMore; hasMore = stream.readMore()) {
        if (!file || !file.write(stream.buffer())) {
            throw FileError(m_name, fmt::format("it cannot be unpacked into a temporary folder: {}; set TMPDIR to "
                                                "another place",
                                                std::strerror(errno)));
        }
        stream.buffer().clear();
    }
    if (stream.isCut()) {
        throw FileError(m_name, "the gzip data is cut short, and a part of a database cannot be read; copy it again");
    }
    return path;
}

std::filesystem::path ExportFile::converted(const std::filesystem::path& report) {
    std::filesystem::path database = temporary("export.sqlite");
    const std::filesystem::path logPath = temporary("nsys.log");
    const Descriptor nothing("/dev/null", O_RDONLY);
    const Descriptor log(logPath, O_WRONLY | O_CREAT | O_EXCL);
    const std::vector<std::string> command{
        "nsys", "export", "--type", "sqlite", "--output", database, std::filesystem::absolute(report)};
    std::optional<ChildProcess> nsys;
    try {
        nsys.emplace(command, ChildProcess::Setup{.streams = {nothing.number(), log.number(), log.number()}});
    } catch (const Error& error) {
        throw FileError(m_name, fmt::format("this is an Nsight Systems report, which only nsys can read, and nsys "
                                            "cannot be started ({}); put it on PATH, or run this where it is "
                                            "installed and open the .sqlite file: {}",
                                            error.what(), exportCommandFor(m_name)));
    }
    while (!nsys->status()) {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    if (std::error_code unknown; nsys->status() != 0 || !std::filesystem::is_regular_file(database, unknown)) {
        throw FileError(m_name, fmt::format("nsys could not export this Nsight Systems report ({}); with an nsys at "
                                            "least as new as the report, run this and open the .sqlite file: {}",
                                            lastLineOf(logPath), exportCommandFor(m_name)));
    }
    return database;
}

} // namespace heddle::importing
