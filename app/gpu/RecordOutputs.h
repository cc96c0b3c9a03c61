#pragma once

#include "engine/protocol/record/RecordFiles.h"

#include <map>
#include <memory>
#include <mutex>
#include <set>

namespace heddle::recorder {

/// The files of one `heddle record`: the one that was named or, if the name is a pattern, one for each name that its
/// processes give it.
class RecordOutputs {
public:
    /// Throws FileError as RecordOutput does, for a pattern too where that can be foreseen.
    RecordOutputs(std::string name, raw::TraceMode mode);

    /// Null for a pattern.
    const RecordOutput* single() const { return m_isPattern ? nullptr : m_files.begin()->second.get(); }
    /// `beginning` is the first record of every file.
    void begin(std::string beginning);
    /// Whether the process may be a launcher, which should get no file unless it gives the GPU work.
    bool mayBeLauncher(const raw::ProcessBegan& process) const { return m_isPattern && process.rank == m_own.rank; }
    /// Chooses the file for the process's records. It says so on standard error if that cannot be written.
    void assign(std::uint32_t process, const raw::ProcessBegan& began);
    bool hasFiles() const { return !m_files.empty(); }
    /// From any thread. Those of process 0 go into every file.
    void append(std::uint32_t process, std::string records);
    /// For a pattern: passes on to all processes the --start and --stop that were given for any file.
    void relayCommands(const std::filesystem::path& spoolFolder);
    /// `ending` is the last record of every file. If there is none yet, it makes that of this process's own name.
    void finish(const std::string& ending);
    bool hasFailed() const;
    /// For the user.
    std::string names() const;

private:
    /// Null if it cannot be written.
    RecordOutput* fileFor(const raw::ProcessBegan& process);

    std::string m_name;
    raw::TraceMode m_mode;
    bool m_isPattern;
    raw::ProcessBegan m_own;
    /// The records of process 0 so far.
    std::string m_common;
    std::map<std::string, std::unique_ptr<RecordOutput>> m_files;
    std::set<std::string> m_refused;
    std::map<std::uint32_t, RecordOutput*> m_fileOfProcess;
    std::mutex m_mutex;
};

} // namespace heddle::recorder
