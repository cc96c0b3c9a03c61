#include "engine/analysis/ObservedJournal.h"

#include "engine/analysis/InferredOwners.h"
#include "engine/trace/Observations.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

namespace heddle {
namespace {

ExecutableId executableIdOf(Ref<ObservedExecutable> executable) {
    return {executable ? executable.index + 1 : 0};
}

class MemoryJournal {
public:
    MemoryJournal(const Trace& trace, std::vector<JournalEntry>& journalEntries)
        : m_trace(trace), m_seen(*trace.observations), m_journalEntries(journalEntries) {}

    void addEntries() {
        for (const MemoryReading& reading : m_seen.readings) {
            if (reading.gauge != Gauge::Device) {
                sample(
                    sourceOf({reading.process, reading.device, reading.gauge, reading.pool}, reading.releaseThreshold),
                    reading.time, reading.counters.used, reading.counters.reserved);
            }
        }
        std::vector<std::tuple<Nanoseconds, std::uint32_t, bool>> changes;
        for (std::uint32_t index = 0; index < m_seen.allocations.size(); ++index) {
            if (const ObservedAllocation& allocation = m_seen.allocations[index]; allocation.takesGpuMemory()) {
                changes.emplace_back(allocation.made, index, false);
                if (allocation.freed) {
                    changes.emplace_back(*allocation.freed, index, true);
                }
            }
        }
        std::ranges::sort(changes);
        for (const auto& [time, index, frees] : changes) {
            change(time, index, frees);
        }
    }

private:
    /// Gauge::Device stands for the allocations that come from no pool.
    using SourceKey = std::tuple<Ref<ObservedProcess>, std::uint32_t, Gauge, std::uint64_t>;
    struct Source {
        SourceId id;
        MemoryCounters counters;
    };

    Source& sourceOf(const SourceKey& key, Bytes releaseThreshold = {}) {
        const auto [entry, isNew] = m_sources.try_emplace(key);
        if (!isNew) {
            return entry->second;
        }
        const auto [process, device, gauge, pool] = key;
        const bool isFirstGraphMemory = gauge == Gauge::GraphMemory && !std::exchange(m_hasGraphMemory, true);
        entry->second.id = isFirstGraphMemory ? graphMemory : SourceId{++m_lastSource};
        std::string name = gauge == Gauge::GraphMemory ? "graph memory" : "device allocations";
        name = gauge == Gauge::Pool ? fmt::format("pool {}", ++m_pools) : name;
        name = gauge == Gauge::Allocator ? "tensors" : name;
        name += m_trace.processes.size() > 1 ? fmt::format(", process {}", m_trace[process].id) : "";
        name += m_seen.gpus.size() > 1 ? fmt::format(", GPU {}", device) : "";
        m_journalEntries.push_back(
            {{},
             SourceDescribed{entry->second.id,
                             gauge == Gauge::GraphMemory ? SourceKind::GraphAllocator : SourceKind::PoolView,
                             name,
                             {.releaseThreshold = releaseThreshold}}});
        return entry->second;
    }

    void sample(Source& source, Nanoseconds time, Bytes used, Bytes reserved) {
        source.counters = {used, reserved, std::max(used, source.counters.usedHigh),
                           std::max(reserved, source.counters.reservedHigh)};
        m_journalEntries.push_back({time, MemorySampled{source.id, source.counters}});
    }

    void change(Nanoseconds time, std::uint32_t index, bool frees) {
        const ObservedAllocation& allocation = m_seen.allocations[index];
        Gauge gauge = allocation.kind == AllocationKind::Pooled ? Gauge::Pool : Gauge::Device;
        gauge = allocation.kind == AllocationKind::Graph ? Gauge::GraphMemory : gauge;
        Source& source = sourceOf({allocation.process, allocation.device, gauge, allocation.pool});
        const AllocationId id{index + 1};
        if (frees) {
            m_journalEntries.push_back({time, Freed{id, allocation.freedBy}});
        } else if (allocation.launch) {
            const ObservedLaunch& launch = m_trace[allocation.launch];
            const BufferName buffer(m_trace[launch.graph].topology.node(allocation.node.index).name.text);
            m_journalEntries.push_back(
                {time, Allocated{id, source.id, AllocationOrigin::Escaped, buffer, allocation.size, allocation.address,
                                 executableIdOf(launch.executable), allocation.launch.index + 1}});
        } else {
            m_journalEntries.push_back(
                {time, Allocated{id, source.id, AllocationOrigin::ByHand, {}, allocation.size, allocation.address}});
        }
        if (gauge == Gauge::Device) {
            const Bytes used = source.counters.used;
            const Bytes now =
                frees ? Bytes{used.value - std::min(used, allocation.size).value} : used + allocation.size;
            sample(source, time, now, now);
        }
    }

    const Trace& m_trace;
    const Observations& m_seen;
    std::vector<JournalEntry>& m_journalEntries;
    std::map<SourceKey, Source> m_sources;
    std::uint32_t m_lastSource = bufferPool.value;
    std::uint32_t m_pools = 0;
    bool m_hasGraphMemory = false;
};

/// Only an executable's first launch and first update are marked, since a program makes thousands.
void addObservedSteps(const Trace& trace, std::vector<JournalEntry>& journalEntries) {
    const auto step = [&](Nanoseconds time, StepKind kind, std::string_view verb, Ref<ObservedExecutable> executable) {
        const std::string& name = trace[trace[executable].graph].topology.graph().name.text;
        journalEntries.push_back(
            {time, StepTaken{kind, fmt::format("{} {}", verb, name), executableIdOf(executable), {}}});
    };
    for (std::uint32_t index = 0; index < trace.executables.size(); ++index) {
        step(*trace.executables[index].made, StepKind::Instantiate, "instantiate", {index});
        if (const auto destroyed = trace.executables[index].destroyed) {
            step(*destroyed, StepKind::Destroy, "destroy", {index});
        }
    }
    std::set<std::pair<Ref<ObservedExecutable>, StepKind>> marked;
    for (const ObservedLaunch& launch : trace.launches) {
        const StepKind kind = launch.error.empty() ? StepKind::Launch : StepKind::Refused;
        if (launch.executable && marked.emplace(launch.executable, kind).second) {
            step(timeOf(trace, launch), kind, launch.error.empty() ? "first launch of" : "refused launch of",
                 launch.executable);
        }
    }
    for (const ObservedUpdate& update : trace.observations->updates) {
        const StepKind kind = update.node ? StepKind::NodeUpdate : StepKind::GraphUpdate;
        if (update.result == UpdateResult::Accepted && marked.emplace(update.executable, kind).second) {
            step(update.time, kind, "first update of", update.executable);
        }
    }
}

} // namespace

std::vector<JournalEntry> journalOf(const Trace& trace) {
    std::vector<JournalEntry> journalEntries;
    if (trace.observations) {
        addObservedSteps(trace, journalEntries);
        MemoryJournal(trace, journalEntries).addEntries();
        addInferredOwners(trace, journalEntries);
        std::ranges::stable_sort(journalEntries, {}, &JournalEntry::time);
    }
    return journalEntries;
}

} // namespace heddle
