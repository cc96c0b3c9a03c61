#pragma once

#include "engine/observed/Records.h"

#include <atomic>
#include <filesystem>
#include <mutex>

namespace heddle::recorder {

/// Owns a file descriptor, which no child inherits.
class Descriptor {
public:
    Descriptor() = default;
    /// Leaves the cause of a failure in errno.
    Descriptor(const std::filesystem::path& path, int flags);
    explicit Descriptor(int number) : m_number(number) {}
    Descriptor(Descriptor&& other) noexcept : m_number(std::exchange(other.m_number, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept;
    ~Descriptor();

    explicit operator bool() const { return m_number >= 0; }
    int number() const { return m_number; }
    std::string read(std::uint64_t offset, std::size_t most) const;
    bool write(std::string_view bytes) const;

private:
    int m_number = -1;
};

/// The .hrec file and, beside it for as long as it grows, the file that takes --start and --stop.
class RecordOutput {
public:
    /// Throws FileError if the file cannot be written, or another recording is using it. An old file stays as it is
    /// until `begin`, and a new one goes away again without it.
    RecordOutput(const std::string& file, raw::TraceMode mode);
    RecordOutput(const RecordOutput&) = delete;
    RecordOutput& operator=(const RecordOutput&) = delete;
    ~RecordOutput();

    const std::filesystem::path& controlPath() const { return m_controlPath; }
    void begin();
    /// From any thread. After a failure, which it reports once, it writes nothing more.
    void append(std::uint32_t process, std::string records);
    /// The same, for frames that another machine has made.
    void write(std::string_view bytes);
    bool hasFailed() const { return m_failed; }
    /// Those of `sendCommand` since the last call.
    std::string takeCommands();

private:
    std::string m_name;
    Descriptor m_file;
    std::filesystem::path m_controlPath;
    Descriptor m_control;
    std::uint64_t m_commandsTaken = 0;
    bool m_isUnusedAndNew = false;
    std::mutex m_mutex;
    std::atomic_bool m_failed = false;
};

/// Throws Error if nothing is being recorded to that file, or its tracing is off for good.
void sendCommand(const std::string& file, char command);

/// A new folder under TMPDIR that only this user can enter. Throws Error.
std::filesystem::path makePrivateFolder(std::string_view prefix);

/// The private folder of Protocol.h, removed with this object.
class SpoolFolder {
public:
    /// Also removes the folders that killed recordings left behind. Throws Error.
    explicit SpoolFolder(const std::filesystem::path& controlPath);
    SpoolFolder(const SpoolFolder&) = delete;
    SpoolFolder& operator=(const SpoolFolder&) = delete;
    ~SpoolFolder();

    const std::filesystem::path& path() const { return m_path; }

private:
    std::filesystem::path m_path;
    Descriptor m_lock;
};

/// For exec, ending in null.
std::vector<char*> pointersTo(const std::vector<std::string>& words);

/// A line on standard error.
void tellUser(std::string_view message);

} // namespace heddle::recorder
