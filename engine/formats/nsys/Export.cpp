#include "engine/formats/nsys/Export.h"

#include "engine/base/Error.h"
#include "engine/base/Limits.h"
#include "engine/trace/records/Launcher.h"

#include <set>

namespace heddle::importing {

namespace {

/// A global id holds the thread in its low 24 bits, the process in the next 24, and the machine above them.
constexpr unsigned idBits = 24;
constexpr std::uint64_t idMask = (1U << idBits) - 1;

std::int64_t processKeyOf(std::int64_t globalId) {
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(globalId) >> idBits);
}

/// Leaves room to add and subtract two of them.
bool isPlausibleTime(std::optional<std::int64_t> time) {
    constexpr std::int64_t maxTime = std::int64_t{1} << 61U;
    return time && *time > -maxTime && *time < maxTime;
}

/// From the environment of the command that nsys started, whose entries read NAME="VALUE".
std::optional<Rank> rankInEnvironment(Database& database) {
    std::map<std::string, std::string> variables;
    for (Rows rows = database.read("META_DATA_CAPTURE", {"name", "value"}); rows.next();) {
        if (rows.text(0) == "PROCESS_0:ENVIRONMENT_VARIABLE") {
            std::string entry = rows.text(1);
            std::erase(entry, '"');
            variables[entry.substr(0, entry.find('='))] = entry.substr(entry.find('=') + 1);
        }
    }
    const raw::LauncherFacts facts = raw::launcherFactsIn([&](const char* name) { return variables[name]; });
    return facts.rank ? std::optional(Rank{*facts.rank, facts.ranks, facts.job}) : std::nullopt;
}

std::set<Ref<ObservedProcess>> processesWithGpuWork(const Trace& trace) {
    std::set<Ref<ObservedProcess>> processes;
    for (const ObservedStream& stream : trace.streams) {
        processes.insert(stream.process);
    }
    return processes;
}

} // namespace

Export::Export(Database& database, Trace& trace) : m_database(database), m_trace(trace) {
    if (!database.has("StringIds") && !database.has("META_DATA_EXPORT") && !database.has("EXPORT_META_DATA")) {
        throw FileError(database.name(),
                        database.has("StringTable")
                            ? "this is an SQLite database from nvprof, not an export of Nsight Systems; profile with "
                              "nsys, or use heddle record"
                            : "this is an SQLite database, but not an export of Nsight Systems: it has no table "
                              "StringIds");
    }
    for (Rows rows = database.read("StringIds", {"id", "value"}, 2); rows.next();) {
        m_strings.try_emplace(rows.number(0), rows.text(1));
    }
}

std::string_view Export::string(std::optional<std::int64_t> id, std::string_view otherwise) const {
    const auto found = id ? m_strings.find(*id) : m_strings.end();
    return found != m_strings.end() && !found->second.empty() ? std::string_view(found->second) : otherwise;
}

Ref<ObservedProcess> Export::process(std::int64_t globalId) {
    const std::int64_t key = processKeyOf(globalId);
    Ref<ObservedProcess>& known = m_processes[key];
    if (!known) {
        known = addTo(m_trace.processes, ObservedProcess{.id = static_cast<std::uint64_t>(key) & idMask});
    }
    return known;
}

Ref<ObservedProcess> Export::knownProcess(std::int64_t globalId) const {
    const auto found = m_processes.find(processKeyOf(globalId));
    return found != m_processes.end() ? found->second : Ref<ObservedProcess>{};
}

Ref<ObservedThread> Export::thread(std::int64_t globalTid) {
    Ref<ObservedThread>& known = m_threads[globalTid];
    if (!known) {
        known =
            addTo(m_trace.threads, ObservedThread{process(globalTid), static_cast<std::uint64_t>(globalTid) & idMask});
    }
    return known;
}

std::optional<TimeRange> Export::timesOf(const Rows& row, std::optional<Nanoseconds> endIfOpen) {
    const auto start = row.integer(0);
    auto end = row.integer(1);
    if (start && !end && endIfOpen) {
        end = std::max(*start, endIfOpen->count());
    }
    if (!start || !end || !isPlausibleTime(start) || !isPlausibleTime(end) || *end < *start) {
        ++m_lostRows;
        return std::nullopt;
    }
    limits::requireSpans(++m_spans);
    m_lastEnd = std::max(m_lastEnd, Nanoseconds(*end));
    return TimeRange{Nanoseconds(*start), Nanoseconds(*end)};
}

void Export::describeTarget() {
    m_trace.processes.resize(std::max<std::size_t>(m_trace.processes.size(), 1));
    for (Rows rows = m_database.read("PROCESSES", {"globalPid", "name"}); rows.next();) {
        if (const auto known = knownProcess(rows.number(0))) {
            m_trace.processes[known.index].command = rows.text(1);
        }
    }
    for (Rows rows = m_database.read("ThreadNames", {"globalTid", "nameId"}); rows.next();) {
        if (const auto known = m_threads.find(rows.number(0)); known != m_threads.end()) {
            m_trace.threads[known->second.index].name = string(rows.integer(1));
        }
    }
    std::string host;
    for (Rows rows = m_database.read("TARGET_INFO_SYSTEM_ENV", {"name", "value"}); rows.next();) {
        host = rows.text(0) == "Hostname" ? rows.text(1) : host;
    }
    for (ObservedProcess& each : m_trace.processes) {
        constexpr std::size_t maxHostName = 255;
        each.host = host.size() <= maxHostName ? host : "";
    }
    if (Rows rows = m_database.read("TARGET_INFO_SESSION_START_TIME", {"utcEpochNs"});
        rows.next() && isPlausibleTime(rows.integer(0)) && rows.number(0) > 0) {
        // With --ts-normalize, the times already count from the epoch.
        const Nanoseconds start(rows.number(0));
        m_trace.clockStart = m_lastEnd < start ? start : Nanoseconds{};
    }
    readDevices();
    readRanks();
}

void Export::readDevices() {
    constexpr std::uint64_t maxDevices = 128;
    constexpr std::size_t maxNameLength = 256;
    std::map<std::int64_t, DeviceInfo> gpus;
    std::map<std::uint64_t, std::int64_t> usualGpuOfOrdinal;
    for (Rows rows = m_database.read(
             "TARGET_INFO_GPU", {"id", "cuDevice", "name", "computeMajor", "computeMinor", "smCount", "totalMemory"});
         rows.next();) {
        const auto small = [&](int column) { return int{static_cast<std::uint16_t>(rows.number(column))}; };
        const std::string name = rows.text(2);
        gpus[rows.number(0)] = {name.size() <= maxNameLength ? name : "", 10 * small(3) + small(4), small(5),
                                Bytes{static_cast<std::uint64_t>(rows.number(6))}};
        usualGpuOfOrdinal[rows.integer(1).value_or(rows.number(0))] = rows.number(0);
    }
    // CUDA_VISIBLE_DEVICES gives each process its own ordinals.
    std::map<std::uint64_t, std::map<std::uint64_t, std::int64_t>> ofProcess;
    for (Rows rows = m_database.read("TARGET_INFO_CUDA_DEVICE", {"pid", "cudaId", "gpuId"}); rows.next();) {
        ofProcess[rows.number(0)][rows.number(1)] = rows.number(2);
    }
    for (const auto ref : processesWithGpuWork(m_trace)) {
        ObservedProcess& user = m_trace.processes[ref.index];
        const auto own = ofProcess.find(user.id);
        for (const auto& [ordinal, gpu] : own != ofProcess.end() ? own->second : usualGpuOfOrdinal) {
            if (ordinal >= maxDevices) {
                break;
            }
            user.devices.resize(ordinal + 1);
            user.devices[ordinal] = gpus[gpu];
        }
    }
}

void Export::readRanks() {
    // With several, the environment is their launcher's, and says nothing of each.
    if (const auto users = processesWithGpuWork(m_trace); users.size() == 1) {
        m_trace.processes[users.begin()->index].rank = rankInEnvironment(m_database);
    }
    for (Rows rows = m_database.read("MPI_RANKS", {"globalTid", "rank"}); rows.next();) {
        const auto known = knownProcess(rows.number(0));
        const auto index = static_cast<std::uint64_t>(rows.integer(1).value_or(-1));
        if (known && !m_trace[known].rank && index <= idMask) {
            m_trace.processes[known.index].rank = Rank{.index = static_cast<std::uint32_t>(index)};
        }
    }
}

} // namespace heddle::importing
