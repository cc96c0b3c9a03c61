#include "engine/protocol/record/RecordFiles.h"

#include "engine/formats/hrec/EventCodec.h"
#include "engine/formats/hrec/Frames.h"
#include "engine/formats/hrec/RecordingFile.h"
#include "engine/formats/hrec/RecordingTarget.h"
#include "engine/trace/records/Protocol.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>

namespace heddle::recorder {
namespace {

constexpr std::string_view folderPrefix = "heddle-record-";
/// The whole of a control file that takes no commands. To the library it reads as one more stop.
constexpr std::string_view neverTraces = "x";

std::filesystem::path controlPathOf(const std::string& file) {
    std::error_code unknown;
    const auto real = std::filesystem::weakly_canonical(std::filesystem::absolute(file, unknown), unknown);
    return real.string() + ".control";
}

bool isLockedByOther(const Descriptor& file) {
    return flock(file.number(), LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

/// A file of that name that Heddle did not write is not to be overwritten.
bool holdsOnlyCommands(const Descriptor& control) {
    const std::string commands{startCommand, stopCommand, neverTraces.front()};
    return control.read(0, 4096).find_first_not_of(commands) == std::string::npos;
}

void removeAbandonedFolders(const std::filesystem::path& parent) {
    std::error_code ignored;
    for (std::filesystem::directory_iterator entry(parent, ignored), end; entry != end; entry.increment(ignored)) {
        struct stat facts{};
        if (!entry->path().filename().string().starts_with(folderPrefix) || lstat(entry->path().c_str(), &facts) != 0 ||
            !S_ISDIR(facts.st_mode) || facts.st_uid != geteuid()) {
            continue;
        }
        if (const Descriptor lock(entry->path() / lockFile, O_RDONLY); lock && !isLockedByOther(lock)) {
            std::error_code stuck;
            std::filesystem::remove_all(entry->path(), stuck);
        }
    }
}

} // namespace

RecordOutput::RecordOutput(const std::string& file, raw::TraceMode mode)
    : m_file(recordingTarget(file), OutputFile::Mode::Grow) {
    if (m_file.target().isStandardOutput) {
        dup2(STDERR_FILENO, STDOUT_FILENO);
    }
    if (m_file.target().file.empty()) {
        return;
    }
    if (flock(m_file.descriptor().number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        throw FileError(file, "another program is being recorded to it");
    }
    const std::filesystem::path path = controlPathOf(file);
    m_control = Descriptor(path, O_RDWR | O_CREAT | O_NOFOLLOW);
    if (!m_control || !holdsOnlyCommands(m_control) || ftruncate(m_control.number(), 0) != 0) {
        printMessage(fmt::format("{} cannot be made, so --start and --stop will not work", path.string()));
        return;
    }
    m_controlPath = path;
    m_control.write(mode == raw::TraceMode::Off ? neverTraces : "");
    flock(m_control.number(), LOCK_EX | LOCK_NB);
}

RecordOutput::~RecordOutput() {
    if (!m_controlPath.empty()) {
        takeOrder(m_controlPath);
        unlink(m_controlPath.c_str());
    }
}

void RecordOutput::begin() {
    // A recording of nothing is the header alone.
    write(writeRecording({}));
}

void RecordOutput::append(std::uint32_t process, std::string records) {
    write(makeFrame(encodeEvent(Observed{process, std::move(records)}), Compression::WhereItPays));
}

void RecordOutput::write(std::string_view bytes) {
    attempt([&] {
        m_file.write(bytes);
        m_file.flush();
    });
}

void RecordOutput::finish() {
    attempt([&] { m_file.finish(); });
}

void RecordOutput::attempt(const std::function<void()>& step) {
    const std::scoped_lock lock(m_mutex);
    try {
        if (!m_failed) {
            step();
        }
    } catch (const OutputError& error) {
        m_failed = true;
        printMessage(fmt::format("{}. The recording ends here.", error.what()));
    }
}

std::string RecordOutput::takeCommands() {
    std::string commands = m_controlPath.empty() ? "" : m_control.read(m_commandsTaken, 4096);
    m_commandsTaken += commands.size();
    std::erase(commands, neverTraces.front());
    return commands;
}

void sendCommand(const std::string& file, char command) {
    const Descriptor control(controlPathOf(file), O_RDWR | O_APPEND);
    if (!control && errno != ENOENT) {
        throw FileError(file, fmt::format("its tracing cannot be changed: {}", std::strerror(errno)));
    }
    if (!control || !isLockedByOther(control)) {
        throw FileError(file, "no program is being recorded to this file");
    }
    if (control.read(0, 1) == neverTraces) {
        throw FileError(file, "it is being recorded with --trace off; use --trace manual to start tracing later");
    }
    if (!control.write({&command, 1})) {
        throw FileError(file, fmt::format("its tracing cannot be changed: {}", std::strerror(errno)));
    }
}

void sendOrder(const std::string& file, const SnapshotOrder& order) {
    if (const Descriptor control(controlPathOf(file), O_RDONLY); !control || !isLockedByOther(control)) {
        throw FileError(file, "no program is being recorded to this file");
    }
    leaveOrder(controlPathOf(file), order);
}

SpoolFolder::SpoolFolder(const std::filesystem::path& controlPath) : m_folder(folderPrefix) {
    removeAbandonedFolders(path().parent_path());
    // Locked before it has its name, or another recording could take the folder for abandoned.
    m_lock = Descriptor(path() / "unlocked", O_WRONLY | O_CREAT);
    flock(m_lock.number(), LOCK_EX);
    std::filesystem::rename(path() / "unlocked", path() / lockFile);
    if (!controlPath.empty()) {
        std::filesystem::create_symlink(controlPath, path() / controlFile);
    }
}

void printMessage(std::string_view message) {
    std::fputs(fmt::format("heddle: {}\n", message).c_str(), stderr);
}

} // namespace heddle::recorder
