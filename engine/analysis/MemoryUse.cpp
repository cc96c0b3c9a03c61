#include "engine/analysis/MemoryUse.h"

#include "engine/predict/MemoryPeak.h"
#include "engine/trace/Pointers.h"

#include <algorithm>
#include <ranges>
#include <set>
#include <tuple>

namespace heddle {
namespace {

bool takesDeviceMemory(const ObservedAllocation& allocation) {
    return allocation.takesGpuMemory() && allocation.kind != AllocationKind::Graph;
}

/// Null unless it was made during a capture, and outlasted it.
const ObservedCapture* keptCaptureOf(const Observations& seen, const ObservedAllocation& allocation) {
    if (!allocation.capture || !takesDeviceMemory(allocation)) {
        return nullptr;
    }
    const ObservedCapture& capture = seen.captures[allocation.capture.index];
    return !allocation.freed || (capture.end && *allocation.freed >= *capture.end) ? &capture : nullptr;
}

void addCaptures(const Observations& seen, MemoryUse& use) {
    const std::vector<Bytes> kept = memoryKeptByCaptures(seen);
    for (std::size_t index = 0; index < kept.size(); ++index) {
        const ObservedCapture& capture = seen.captures[index];
        use.processes[capture.process.index].captured += kept[index];
        if (capture.graph) {
            use.graphs[capture.graph.index].captured += kept[index];
        }
    }
}

void addExecutables(const Trace& trace, MemoryUse& use) {
    for (std::size_t index = 0; index < trace.executables.size(); ++index) {
        const ExecutableCost& cost = trace.observations->costs[index];
        GraphMemoryUse& graph = use.graphs[trace.executables[index].graph.index];
        addKnown(graph.instantiation, cost.instantiation);
        addKnown(graph.firstLaunch, cost.firstLaunch);
        std::optional<Bytes>& ofProcess = use.processes[trace.executables[index].process.index].executables;
        addKnown(ofProcess, cost.instantiation);
        addKnown(ofProcess, cost.firstLaunch);
    }
}

using UsersOfAllocations = std::map<const ObservedAllocation*, std::set<Ref<ObservedGraph>>>;

/// An expandable segment is a row of mappings, and a tensor may reach from the one that it starts in to their end.
const ObservedAllocation* mappingAfter(const AllocationIndex& index, const ObservedAllocation& mapping,
                                       Nanoseconds time) {
    const std::uint64_t end = mapping.address + mapping.size.value;
    const ObservedAllocation* next = index.latest(mapping.process, end, time);
    const bool goesOn = mapping.kind == AllocationKind::Mapped && end > mapping.address && next != nullptr &&
                        next->kind == AllocationKind::Mapped && next->address == end && next->isLiveAt(time);
    return goesOn ? next : nullptr;
}

UsersOfAllocations usersOf(const Trace& trace) {
    const AllocationIndex index(trace.observations->allocations);
    std::set<Ref<ObservedGraph>> instantiated;
    UsersOfAllocations reached;
    for (const ObservedExecutable& executable : trace.executables) {
        if (!instantiated.insert(executable.graph).second) {
            continue;
        }
        const ObservedGraph& graph = trace[executable.graph];
        for (const NodeDetails& node : graph.nodes) {
            for (const auto* allocation : index.reachedBy(executable.process, node, *executable.made)) {
                reached[allocation].insert(executable.graph);
            }
        }
    }
    std::vector<const ObservedAllocation*> byAddress;
    std::ranges::copy(std::views::keys(reached), std::back_inserter(byAddress));
    std::ranges::stable_sort(byAddress, {}, &ObservedAllocation::address);
    UsersOfAllocations users;
    for (const ObservedAllocation* each : byAddress) {
        const std::set<Ref<ObservedGraph>>& graphs = reached[each];
        const Nanoseconds time = trace[*graphs.begin()].time.value_or(each->made);
        while (each != nullptr) {
            if (const ObservedAllocation* memory = index.memoryOf(*each); takesDeviceMemory(*memory)) {
                users[memory].insert(graphs.begin(), graphs.end());
            }
            each = mappingAfter(index, *each, time);
            if (const auto next = reached.find(each); next != reached.end()) {
                next->second.insert(graphs.begin(), graphs.end());
                break;
            }
        }
    }
    return users;
}

void addSharing(const Trace& trace, MemoryUse& use) {
    std::map<std::pair<bool, std::set<Ref<ObservedGraph>>>, Bytes> shared;
    for (auto& [allocation, users] : usersOf(trace)) {
        const ObservedCapture* capture = keptCaptureOf(*trace.observations, *allocation);
        const auto owner = capture ? capture->graph : Ref<ObservedGraph>{};
        for (const auto user : users) {
            if (user != owner) {
                (capture ? use.graphs[user.index].borrowed : use.graphs[user.index].outside) += allocation->size;
            }
        }
        if (owner) {
            users.insert(owner);
            use.graphs[owner.index].lent += users.size() > 1 ? allocation->size : Bytes{};
        }
        if (users.size() > 1) {
            shared[{capture != nullptr, users}] += allocation->size;
        }
    }
    for (const auto& [key, size] : shared) {
        use.shared.push_back({{key.second.begin(), key.second.end()}, size, key.first});
    }
    std::ranges::stable_sort(use.shared, std::greater(),
                             [](const SharedMemoryUse& each) { return std::pair(each.fromCaptures, each.size); });
}

/// What is known of the GPU's use at the time of the reading.
DeviceMemoryUse partsOf(const Trace& trace, const MemoryReading& peak) {
    const Observations& seen = *trace.observations;
    DeviceMemoryUse device{.name = seen.gpus[peak.device], .time = peak.time, .used = peak.counters.used};
    std::map<std::tuple<Ref<ObservedProcess>, Gauge, std::uint64_t>, MemoryCounters> counters;
    for (const MemoryReading& reading : seen.readings) {
        if (reading.device == peak.device && reading.gauge != Gauge::Device && reading.gauge != Gauge::Allocator &&
            reading.time <= peak.time) {
            counters[{reading.process, reading.gauge, reading.pool}] = reading.counters;
        }
    }
    const auto runs = [&](Ref<ObservedProcess> process) {
        return !seen.exited[process.index] || *seen.exited[process.index] >= peak.time;
    };
    for (const auto& [key, counter] : counters) {
        if (runs(std::get<0>(key)) && std::get<1>(key) == Gauge::GraphMemory) {
            device.graphMemory += counter.reserved;
        } else if (runs(std::get<0>(key))) {
            device.otherAllocations += {counter.reserved.value - std::min(counter.reserved, counter.used).value};
        }
    }
    for (const ObservedAllocation& each : seen.allocations) {
        if (each.device == peak.device && runs(each.process) && takesDeviceMemory(each) &&
            each.kind != AllocationKind::Managed && each.isLiveAt(peak.time)) {
            (keptCaptureOf(seen, each) ? device.captured : device.otherAllocations) += each.size;
        }
    }
    for (std::size_t index = 0; index < trace.executables.size(); ++index) {
        const ObservedExecutable& each = trace.executables[index];
        const ExecutableCost& cost = seen.costs[index];
        if (cost.device == peak.device && runs(each.process) && *each.made <= peak.time &&
            each.destroyed.value_or(peak.time) >= peak.time) {
            // A first launch maps the memory of alloc nodes, which is counted above.
            const bool maps = trace[each.graph].topology.contains(Kind::Alloc);
            addKnown(device.executables, cost.instantiation);
            addKnown(device.executables, maps ? std::nullopt : cost.firstLaunch);
        }
    }
    const Bytes known =
        device.captured + device.executables.value_or(Bytes{}) + device.graphMemory + device.otherAllocations;
    device.used = std::max(device.used, known);
    device.unexplained = {device.used.value - known.value};
    return device;
}

/// The bytes that the program has allocated on one GPU. Query it in order of time.
class HeldMemory {
public:
    void add(const ObservedAllocation& allocation, std::optional<Nanoseconds> exit) {
        m_changes.emplace(allocation.made, allocation.size.value);
        if (const auto end = allocation.freed ? allocation.freed : exit) {
            m_changes.emplace(std::max(allocation.made, std::min(*end, exit.value_or(*end))), -allocation.size.value);
        }
    }

    std::uint64_t at(Nanoseconds time) {
        for (; !m_changes.empty() && m_changes.begin()->first <= time; m_changes.erase(m_changes.begin())) {
            m_held += m_changes.begin()->second;
        }
        return m_held;
    }

private:
    /// A free wraps around.
    std::multimap<Nanoseconds, std::uint64_t> m_changes;
    std::uint64_t m_held = 0;
};

void addDevices(const Trace& trace, MemoryUse& use) {
    const Observations& seen = *trace.observations;
    std::map<std::uint32_t, HeldMemory> held;
    std::map<std::uint32_t, HeldMemory> captured;
    for (const ObservedAllocation& allocation : trace.observations->allocations) {
        if (allocation.takesGpuMemory()) {
            held[allocation.device].add(allocation, seen.exited[allocation.process.index]);
        }
        if (keptCaptureOf(seen, allocation)) {
            captured[allocation.device].add(allocation, seen.exited[allocation.process.index]);
        }
    }
    struct Peak {
        std::tuple<std::uint64_t, std::uint64_t, Nanoseconds> height;
        const MemoryReading* reading = nullptr;
    };
    std::map<std::uint32_t, Peak> peaks;
    for (const MemoryReading& reading : trace.observations->readings) {
        if (reading.gauge == Gauge::GraphMemory) {
            Bytes& maximum = use.processes[reading.process.index].graphMemory;
            maximum = std::max(maximum, reading.counters.reserved);
        } else if (reading.gauge == Gauge::Device) {
            const Peak now{
                {captured[reading.device].at(reading.time), held[reading.device].at(reading.time), reading.time},
                &reading};
            Peak& peak = peaks[reading.device];
            peak = now.height >= peak.height ? now : peak;
        }
    }
    for (const auto& [device, peak] : peaks) {
        use.devices.push_back(partsOf(trace, *peak.reading));
    }
}

} // namespace

std::vector<Bytes> memoryKeptByCaptures(const Observations& seen) {
    std::vector<Bytes> kept(seen.captures.size());
    for (const ObservedAllocation& allocation : seen.allocations) {
        if (keptCaptureOf(seen, allocation) != nullptr) {
            kept[allocation.capture.index] += allocation.size;
        }
    }
    return kept;
}

void addKnown(std::optional<Bytes>& sum, std::optional<Bytes> part) {
    sum = part ? sum.value_or(Bytes{}) + *part : sum;
}

MemoryUse memoryUseOf(const Trace& trace) {
    MemoryUse use;
    const BufferIndex buffers(trace.document);
    use.graphs.reserve(trace.graphs.size());
    for (std::uint32_t graph = 0; graph < trace.graphs.size(); ++graph) {
        // Each run has buffers of its own.
        const Topology& topology = trace.graphs[graph].topology;
        use.graphs.push_back({.graph = {graph},
                              .allocNodePeak = graph < trace.runs.size()
                                                   ? graphMemoryPeak(trace.runs[graph].document, topology)
                                                   : graphMemoryPeak(buffers, topology)});
    }
    if (!trace.observations) {
        return use;
    }
    use.processes.reserve(trace.processes.size());
    for (std::uint32_t process = 0; process < trace.processes.size(); ++process) {
        use.processes.push_back({.process = {process}});
    }
    addCaptures(*trace.observations, use);
    addExecutables(trace, use);
    addSharing(trace, use);
    addDevices(trace, use);
    return use;
}

} // namespace heddle
