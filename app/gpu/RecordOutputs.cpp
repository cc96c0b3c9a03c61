#include "app/gpu/RecordOutputs.h"

#include "engine/base/Error.h"
#include "engine/formats/hrec/RecordingTarget.h"
#include "engine/protocol/record/NamePattern.h"
#include "engine/trace/records/Launcher.h"
#include "engine/trace/records/Protocol.h"

#include <algorithm>
#include <cerrno>
#include <fcntl.h>
#include <unistd.h>

namespace heddle::recorder {

RecordOutputs::RecordOutputs(std::string name, raw::TraceMode mode)
    : m_name(std::move(name)),
      m_mode(mode),
      m_isPattern(isNamePattern(m_name)),
      m_own{.id = static_cast<std::uint64_t>(getpid())} {
    raw::addLauncherFacts(m_own);
    const std::string own = expandName(m_name, m_own);
    if (m_isPattern) {
        recordingTarget(own);
        if (access(std::filesystem::absolute(own).parent_path().c_str(), W_OK | X_OK) != 0) {
            throw OutputError(own, errno);
        }
        return;
    }
    try {
        m_files[own] = std::make_unique<RecordOutput>(own, mode);
    } catch (const FileError& error) {
        if (m_own.ranks.value_or(1) > 1) {
            throw Error(fmt::format("{}; to give each rank a file, put %r in the name", error.what()));
        }
        throw;
    }
}

void RecordOutputs::begin(std::string beginning) {
    for (const auto& [name, file] : m_files) {
        file->begin();
    }
    append(0, std::move(beginning));
}

RecordOutput* RecordOutputs::fileFor(const raw::ProcessBegan& process) {
    const std::string name = expandName(m_name, process);
    if (!m_files.contains(name) && !m_refused.contains(name)) {
        try {
            auto file = std::make_unique<RecordOutput>(name, m_mode);
            file->begin();
            file->append(0, m_common);
            m_files[name] = std::move(file);
        } catch (const Error& error) {
            m_refused.insert(name);
            printMessage(fmt::format("{}, so process {} is not recorded", error.what(), process.id));
        }
    }
    return m_refused.contains(name) ? nullptr : m_files.at(name).get();
}

void RecordOutputs::assign(std::uint32_t process, const raw::ProcessBegan& began) {
    const std::scoped_lock lock(m_mutex);
    m_fileOfProcess[process] = fileFor(began);
}

void RecordOutputs::append(std::uint32_t process, std::string records) {
    std::unique_lock lock(m_mutex);
    if (process == 0) {
        m_common += records;
        for (const auto& [name, file] : m_files) {
            file->append(0, records);
        }
    } else if (RecordOutput* file = m_fileOfProcess[process]) {
        lock.unlock();
        file->append(process, std::move(records));
    }
}

void RecordOutputs::relayCommands(const std::filesystem::path& spoolFolder) {
    for (const auto& [name, file] : m_files) {
        if (const std::string commands = file->takeCommands(); !commands.empty()) {
            Descriptor(spoolFolder / controlFile, O_WRONLY | O_CREAT | O_APPEND).write(commands);
        }
        if (!file->controlPath().empty() && takeOrder(file->controlPath())) {
            printMessage("no snapshot was taken: that needs a recording whose name has no %r, %p or %h");
        }
    }
}

void RecordOutputs::finish(const std::string& ending) {
    if (m_files.empty() && m_refused.empty()) {
        fileFor(m_own);
    }
    append(0, ending);
    for (const auto& [name, file] : m_files) {
        file->finish();
    }
}

bool RecordOutputs::hasFailed() const {
    return !m_refused.empty() ||
           std::ranges::any_of(m_files, [](const auto& entry) { return entry.second->hasFailed(); });
}

std::string RecordOutputs::names() const {
    const std::string first = m_files.empty() ? m_name : m_files.begin()->first;
    return m_files.size() > 1 ? fmt::format("{} and {} more", first, m_files.size() - 1) : first;
}

} // namespace heddle::recorder
