#include "engine/analysis/report/MemoryTables.h"

#include "engine/analysis/report/TraceTables.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>

namespace heddle {
namespace {

std::string memorySummary(const Trace& trace, const MemoryUse& memory) {
    constexpr int maxDevices = 2;
    constexpr int maxProcesses = 8;
    if (memory.graphs.empty()) {
        return "There is no graph.";
    }
    if (!trace.observations) {
        return "Only a recording of a program sees allocations, so this is only the memory of alloc nodes.";
    }
    std::vector<std::string> sentences;
    for (const DeviceMemoryUse& device : std::views::take(memory.devices, maxDevices)) {
        sentences.push_back(fmt::format("{} held {} at most: {} from captures, {} for executable graphs, {} of graph "
                                        "memory, {} of other allocations, and {} unexplained.",
                                        device.name, formatBytes(device.used), formatBytes(device.captured),
                                        device.executables ? formatBytes(*device.executables) : "an unknown amount",
                                        formatBytes(device.graphMemory), formatBytes(device.otherAllocations),
                                        formatBytes(device.unexplained)));
    }
    for (const ProcessMemoryUse& use : std::views::take(memory.processes, maxProcesses)) {
        if (memory.processes.size() > 1 && use.captured != Bytes{}) {
            sentences.push_back(
                fmt::format("{} captured {}.", processName(trace, use.process), formatBytes(use.captured)));
        }
    }
    Bytes fromCaptures;
    Bytes outside;
    for (const SharedMemoryUse& shared : memory.shared) {
        (shared.fromCaptures ? fromCaptures : outside) += shared.size;
    }
    if (!memory.shared.empty()) {
        sentences.push_back(fmt::format(
            "Graphs share {} that was allocated in their captures, and {} that was allocated outside capture.",
            formatBytes(fromCaptures), formatBytes(outside)));
    }
    return fmt::format("{}", fmt::join(sentences, " "));
}

} // namespace

ReportTable graphMemoryTable(const Trace& trace, const MemoryUse& memory) {
    constexpr std::string_view fallHelp = "By how much the GPU's free memory fell in that call.";
    const auto seen = [&](Bytes size) { return trace.observations ? size : Cell(); };
    ReportTable table{.summary = memorySummary(trace, memory), .mainColumn = trace.observations ? 8 : 4};
    for (const GraphMemoryUse& use : memory.graphs) {
        table.add(
            {{"Graph", "", trace[use.graph].topology.graph().name.text},
             {"Captured", "captured_bytes", seen(use.captured),
              "Memory that was allocated during the graph's capture, and not freed before the capture ended."},
             {"Instantiation", "instantiation_bytes", use.instantiation, fallHelp},
             {"First launch", "first_launch_bytes", use.firstLaunch, fallHelp},
             {"Alloc nodes", "alloc_node_peak_bytes", use.allocNodePeak,
              "The most memory that the graph's alloc nodes can hold at once."},
             {"Shared pool: own", "lent_bytes", seen(use.lent),
              "Memory allocated during this graph's capture that other graphs also use."},
             {"Shared pool: others", "borrowed_bytes", seen(use.borrowed),
              "Memory allocated during other graphs' captures that this graph uses."},
             {"Outside capture", "outside_bytes", seen(use.outside),
              "Memory allocated outside capture, such as weights, that this graph uses."},
             {"Private pool + overhead", "", seen(use.own()),
              "Memory allocated during this graph's capture, plus what its instantiation and first launch took."}},
            use.graph);
    }
    return table;
}

ReportTable processMemoryTable(const Trace& trace, const MemoryUse& memory) {
    ReportTable table;
    for (const ProcessMemoryUse& use : memory.processes) {
        table.add({processFigure(trace, use.process),
                   {"Captured", "captured_bytes", use.captured},
                   {"Executables", "executable_bytes", use.executables},
                   {"Alloc nodes", "graph_memory_bytes", use.graphMemory}});
    }
    return table;
}

ReportTable sharedMemoryTable(const Trace& trace, const MemoryUse& memory) {
    ReportTable table;
    for (const SharedMemoryUse& use : memory.shared) {
        std::vector<std::string> graphs;
        graphs.reserve(use.graphs.size());
        for (const Ref<ObservedGraph> graph : use.graphs) {
            graphs.push_back(trace[graph].topology.graph().name.text);
        }
        table.add({{"Size", "bytes", use.size},
                   {"From a capture", "from_captures", use.fromCaptures},
                   {"Graphs", "", graphs.size()},
                   {"Their names", "graphs", graphs}});
    }
    return table;
}

ReportTable deviceMemoryTable(const MemoryUse& memory) {
    ReportTable table{fmt::format(
        "When the graphs held the most. The unexplained part is contexts, code, the recorder, "
        "other programs{}.",
        std::ranges::all_of(memory.devices, [](const DeviceMemoryUse& use) { return use.executables.has_value(); })
            ? ""
            : ", and executable graphs, whose size is not known")};
    for (const DeviceMemoryUse& use : memory.devices) {
        table.add({{"GPU", "name", use.name},
                   {"At", "time_us", use.time},
                   {"In use", "used_bytes", use.used},
                   {"Captured", "captured_bytes", use.captured},
                   {"Executables", "executable_bytes", use.executables},
                   {"Alloc nodes", "graph_memory_bytes", use.graphMemory},
                   {"Other", "other_allocation_bytes", use.otherAllocations},
                   {"Unexplained", "unexplained_bytes", use.unexplained}});
    }
    return table;
}

} // namespace heddle
