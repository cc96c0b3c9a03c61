#include "app/record/RecordFiles.h"

#include "engine/recorder/Protocol.h"
#include "engine/recording/EventCodec.h"
#include "engine/recording/Frames.h"
#include "engine/recording/RecordingFile.h"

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

bool isRegular(const Descriptor& file) {
    struct stat facts{};
    return fstat(file.number(), &facts) == 0 && S_ISREG(facts.st_mode);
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

Descriptor::Descriptor(const std::filesystem::path& path, int flags)
    : m_number(open(path.c_str(), flags | O_CLOEXEC, 0666)) {
    // If a standard stream came closed, messages meant for it must not land in this file.
    if (m_number >= 0 && m_number <= STDERR_FILENO) {
        *this = Descriptor(fcntl(m_number, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
    }
}

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
    std::swap(m_number, other.m_number);
    return *this;
}

Descriptor::~Descriptor() {
    if (m_number >= 0) {
        close(m_number);
    }
}

std::string Descriptor::read(std::uint64_t offset, std::size_t most) const {
    struct stat facts{};
    const std::uint64_t size = fstat(m_number, &facts) == 0 ? facts.st_size : 0;
    std::string bytes(std::min<std::uint64_t>(most, size - std::min(size, offset)), '\0');
    bytes.resize(std::max<ssize_t>(pread(m_number, bytes.data(), bytes.size(), static_cast<off_t>(offset)), 0));
    return bytes;
}

bool Descriptor::write(std::string_view bytes) const {
    while (!bytes.empty()) {
        const ssize_t written = ::write(m_number, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) {
            return false;
        }
        bytes.remove_prefix(std::max<ssize_t>(written, 0));
    }
    return true;
}

RecordOutput::RecordOutput(const std::string& file, raw::TraceMode mode)
    : m_name(file), m_file(file, O_WRONLY | O_CREAT | O_EXCL), m_isUnusedAndNew(m_file) {
    if (!m_file) {
        m_file = Descriptor(file, O_WRONLY | O_CREAT);
    }
    if (!m_file) {
        throw FileError(file, fmt::format("it cannot be written: {}", std::strerror(errno)));
    }
    if (!isRegular(m_file)) {
        return;
    }
    if (flock(m_file.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        throw FileError(file, "another program is being recorded to it");
    }
    const std::filesystem::path path = controlPathOf(file);
    m_control = Descriptor(path, O_RDWR | O_CREAT | O_NOFOLLOW);
    if (!m_control || !holdsOnlyCommands(m_control) || ftruncate(m_control.number(), 0) != 0) {
        tellUser(fmt::format("{} cannot be made, so --start and --stop will not work", path.string()));
        return;
    }
    m_controlPath = path;
    m_control.write(mode == raw::TraceMode::Off ? neverTraces : "");
    flock(m_control.number(), LOCK_EX | LOCK_NB);
}

RecordOutput::~RecordOutput() {
    if (!m_controlPath.empty()) {
        unlink(m_controlPath.c_str());
    }
    if (m_isUnusedAndNew) {
        unlink(m_name.c_str());
    }
}

void RecordOutput::begin() {
    m_isUnusedAndNew = false;
    if (isRegular(m_file) && ftruncate(m_file.number(), 0) != 0) {
        tellUser(fmt::format("{}: it cannot be emptied: {}", m_name, std::strerror(errno)));
        m_failed = true;
    }
    // A recording of nothing is the header alone.
    write(writeRecording({}));
}

void RecordOutput::append(std::uint32_t process, std::string records) {
    write(makeFrame(encodeEvent(Observed{process, std::move(records)}), Compression::WhereItPays));
}

void RecordOutput::write(std::string_view bytes) {
    const std::scoped_lock lock(m_mutex);
    if (!m_failed && !m_file.write(bytes)) {
        m_failed = true;
        tellUser(fmt::format("{}: the recording ends here, as it cannot be written: {}", m_name, std::strerror(errno)));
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

std::filesystem::path makePrivateFolder(std::string_view prefix) {
    const char* chosen = std::getenv("TMPDIR");
    const auto parent = std::filesystem::absolute(chosen != nullptr && *chosen != 0 ? chosen : "/tmp");
    std::string name = (parent / prefix).string() + "XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
        throw Error(fmt::format("no folder can be made in {}: {}; set TMPDIR to a place that can be written",
                                parent.string(), std::strerror(errno)));
    }
    return name;
}

SpoolFolder::SpoolFolder(const std::filesystem::path& controlPath) : m_path(makePrivateFolder(folderPrefix)) {
    removeAbandonedFolders(m_path.parent_path());
    // Locked before it has its name, or another recording could take the folder for abandoned.
    m_lock = Descriptor(m_path / "unlocked", O_WRONLY | O_CREAT);
    flock(m_lock.number(), LOCK_EX);
    std::filesystem::rename(m_path / "unlocked", m_path / lockFile);
    if (!controlPath.empty()) {
        std::filesystem::create_symlink(controlPath, m_path / controlFile);
    }
}

SpoolFolder::~SpoolFolder() {
    // Twice, since a process that outlives the program may add a file meanwhile.
    std::error_code failed;
    if (std::filesystem::remove_all(m_path, failed); failed) {
        std::filesystem::remove_all(m_path, failed);
    }
}

std::vector<char*> pointersTo(const std::vector<std::string>& words) {
    std::vector<char*> pointers(words.size() + 1);
    for (std::size_t index = 0; index < words.size(); ++index) {
        pointers[index] = const_cast<char*>(words[index].c_str());
    }
    return pointers;
}

void tellUser(std::string_view message) {
    std::fputs(fmt::format("heddle: {}\n", message).c_str(), stderr);
}

} // namespace heddle::recorder
