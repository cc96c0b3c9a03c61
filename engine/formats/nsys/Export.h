#pragma once

#include "engine/formats/nsys/Database.h"
#include "engine/trace/Trace.h"

#include <map>
#include <unordered_map>

namespace heddle::importing {

/// What the readers of an export's tables share: its strings, and the processes and threads that its rows name.
class Export {
public:
    /// Throws FileError for a database of another kind.
    Export(Database& database, Trace& trace);

    Database& database() const { return m_database; }
    Trace& trace() const { return m_trace; }

    /// From StringIds. `otherwise` if the id leads nowhere.
    std::string_view string(std::optional<std::int64_t> id, std::string_view otherwise = {}) const;
    /// From a globalPid or a globalTid. These two add what they have not met yet.
    Ref<ObservedProcess> process(std::int64_t globalId);
    Ref<ObservedThread> thread(std::int64_t globalTid);
    /// The first two columns of the row. Nothing if they are no span of time, and then the row counts as lost.
    std::optional<TimeRange> timesOf(const Rows& row, std::optional<Nanoseconds> endIfOpen = {});
    /// The latest of those so far.
    Nanoseconds lastEnd() const { return m_lastEnd; }
    std::uint64_t lostRows() const { return m_lostRows; }

    /// Gives the processes and threads that were met their names, host, rank and devices, and the trace its clock.
    void describeTarget();

private:
    Ref<ObservedProcess> knownProcess(std::int64_t globalId) const;
    void readDevices();
    void readRanks();

    Database& m_database;
    Trace& m_trace;
    std::unordered_map<std::int64_t, std::string> m_strings;
    std::map<std::int64_t, Ref<ObservedProcess>> m_processes;
    std::map<std::int64_t, Ref<ObservedThread>> m_threads;
    Nanoseconds m_lastEnd{};
    std::uint64_t m_spans = 0;
    std::uint64_t m_lostRows = 0;
};

} // namespace heddle::importing
