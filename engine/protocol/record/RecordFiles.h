#pragma once

#include "engine/base/OutputFile.h"
#include "engine/base/TemporaryFolder.h"
#include "engine/protocol/record/SnapshotOrder.h"
#include "engine/trace/records/Records.h"

#include <atomic>
#include <filesystem>
#include <functional>
#include <mutex>

namespace heddle::recorder {

/// The .hrec file and, beside it for as long as it grows, the file that takes --start and --stop.
class RecordOutput {
public:
    /// Throws FileError if the file cannot be written, holds something else, or another recording is using it. An old
    /// file stays as it is until `begin`, and a new one goes away again without it. If the recording takes standard
    /// output, what this process and its children print there goes to standard error.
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
    /// After the last record.
    void finish();
    bool hasFailed() const { return m_failed; }
    /// Those of `sendCommand` since the last call.
    std::string takeCommands();

private:
    void attempt(const std::function<void()>& step);

    OutputFile m_file;
    std::filesystem::path m_controlPath;
    Descriptor m_control;
    std::uint64_t m_commandsTaken = 0;
    std::mutex m_mutex;
    std::atomic_bool m_failed = false;
};

/// Throws Error if nothing is being recorded to that file, or its tracing is off for good.
void sendCommand(const std::string& file, char command);

/// Throws Error if nothing is being recorded to that file.
void sendOrder(const std::string& file, const SnapshotOrder& order);

/// The private folder of Protocol.h, removed with this object.
class SpoolFolder {
public:
    /// Also removes the folders that killed recordings left behind. Throws Error.
    explicit SpoolFolder(const std::filesystem::path& controlPath);

    const std::filesystem::path& path() const { return m_folder.path(); }

private:
    /// Held until the folder is gone.
    Descriptor m_lock;
    TemporaryFolder m_folder;
};

/// A line on standard error.
void printMessage(std::string_view message);

} // namespace heddle::recorder
