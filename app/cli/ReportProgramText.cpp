#include "app/cli/ReportText.h"
#include "app/cli/Terminal.h"

#include <fmt/format.h>

namespace heddle::cli {
namespace {

constexpr std::size_t mostGraphRows = 64;
constexpr std::size_t mostCauseRows = 10;
constexpr std::size_t mostShareRows = 5;

/// Empty where there is no other to tell it from.
std::string processText(const Profile& profile, Ref<ObservedProcess> process) {
    return process && profile.processes.size() > 1 ? std::to_string(profile[process].id) : "";
}

std::string headlineOf(const Profile& profile) {
    constexpr std::array sources{"A recording", "A dump", "A trace", "A trace joined to a dump"};
    std::string text = fmt::format("{} of {}", sources.at(static_cast<std::size_t>(profile.source)),
                                   counted(profile.graphs.size(), "graph"));
    if (profile.source != ProfileSource::Dump) {
        text += fmt::format(" and {}", counted(profile.launches.size(), "launch"));
    }
    if (profile.processes.size() > 1) {
        text += fmt::format(" in {} processes", profile.processes.size());
    }
    for (const ObservedProcess& process : profile.processes) {
        if (!process.devices.empty() && !process.devices.front().name.empty()) {
            return text + ", on " + process.devices.front().name + '\n';
        }
    }
    return text + '\n';
}

std::string overviewText(const Report& report) {
    const Profile& profile = *report.program->profile;
    Table table("ll");
    if (report.busy) {
        const Nanoseconds last = std::ranges::max_element(profile.spans, {}, &GpuSpan::end)->end;
        table.add({"GPU busy", fmt::format("{} of the {} from the first span to the last", formatTime(*report.busy),
                                           formatTime(last - profile.spans.front().start))});
        const std::string ambiguous =
            profile.ambiguous.empty() ? "" : fmt::format(" ({} by order alone)", profile.ambiguous.size());
        table.add({"Spans", fmt::format("{} matched to nodes{}, {} unmatched, {} outside graphs", report.matchedSpans,
                                        ambiguous, report.unmatchedSpans, report.program->spansOutsideGraphs)});
    } else {
        table.add({"Times", profile.source == ProfileSource::Dump ? "none in a dump: join a trace to it with --graph"
                                                                  : "none: nothing on the GPU was traced"});
    }
    if (report.memoryPeak != Bytes{}) {
        table.add({"Graph memory", formatBytes(report.memoryPeak) + " at the peak, for alloc nodes"});
    }
    return table.text();
}

std::vector<std::string> timesRow(std::string name, std::string process, std::string nodes, std::size_t launches,
                                  const std::optional<LaunchTimes>& times, std::string memory) {
    const auto time = [&](Nanoseconds LaunchTimes::* part) { return times ? formatTime((*times).*part) : ""; };
    return {std::move(name),
            std::move(process),
            std::move(nodes),
            std::to_string(launches),
            time(&LaunchTimes::median),
            time(&LaunchTimes::p99),
            time(&LaunchTimes::longest),
            std::move(memory)};
}

std::string graphListText(const ProgramReport& program) {
    const Profile& profile = *program.profile;
    const auto memoryText = [&](Bytes size) { return profile.observations ? formatBytes(size) : ""; };
    const std::size_t rowsForShape =
        std::max<std::size_t>(mostGraphRows / std::max<std::size_t>(program.shapes.size(), 1), 2);
    Table table("lrrrrrrr");
    table.add({"graph", profile.processes.size() > 1 ? "process" : "", "nodes", "launches", "median", "p99", "slowest",
               profile.observations ? "memory" : ""});
    std::size_t listed = 0;
    for (const ShapeGroup& shape : firstOf(program.shapes, mostGraphRows / 2)) {
        const std::string nodes = std::to_string(profile[shape.graphs.front().graph].topology.size());
        const bool isGroup = shape.graphs.size() > 1;
        if (isGroup) {
            Bytes own;
            for (const GraphSummary& each : shape.graphs) {
                own += program.memory.graphs[each.graph.index].own();
            }
            table.add(timesRow(fmt::format("{} of one shape", shape.graphs.size()), "", nodes, shape.launches,
                               shape.times, memoryText(own)));
        }
        const std::size_t most =
            profile.graphs.size() <= mostGraphRows ? mostGraphRows : std::min(rowsForShape, mostCauseRows);
        for (const GraphSummary& each : firstOf(shape.graphs, most)) {
            const ObservedGraph& graph = profile[each.graph];
            table.add(timesRow((isGroup ? "  " : "") + shortened(graph.topology.graph().name.text, 26),
                               processText(profile, graph.process), isGroup ? "" : nodes, each.launches, each.times,
                               memoryText(program.memory.graphs[each.graph.index].own())));
            ++listed;
        }
    }
    return profile.graphs.empty() ? "" : table.text() + restNote(profile.graphs.size(), listed);
}

std::string idleText(const ProgramReport& program) {
    const Profile& profile = *program.profile;
    Table table("lrrrrr");
    table.add(
        {"the host was in", profile.processes.size() > 1 ? "process" : "", "times", "total", "median", "longest"});
    for (const IdleCause& cause : firstOf(program.idleCauses, mostCauseRows)) {
        table.add({shortened(cause.cause, 44), processText(profile, cause.process), std::to_string(cause.periods),
                   formatTime(cause.total), formatTime(cause.median), formatTime(cause.longest.idle)});
    }
    return program.idleCauses.empty() ? "" : table.text() + restNote(program.idleCauses.size(), mostCauseRows);
}

std::string memoryUseText(const ProgramReport& program) {
    const Profile& profile = *program.profile;
    std::string text;
    for (const ProcessMemoryUse& use : firstOf(program.memory.processes, mostListed)) {
        text +=
            wrapped(fmt::format("Process {}: {} MiB allocated during captures, {} in instantiations and first launches",
                                profile[use.process].id, use.captured.value >> 20U, formatBytes(use.executables)),
                    2, 4);
    }
    for (const SharedMemoryUse& use : firstOf(program.memory.shared, mostShareRows)) {
        text += wrapped(fmt::format("Shared: {} allocated {} captures, by \"{}\" and {}", formatBytes(use.size),
                                    use.fromCaptures ? "during" : "outside",
                                    profile[use.graphs.front()].topology.graph().name.text,
                                    counted(use.graphs.size() - 1, "other graph")),
                        2, 4);
    }
    text += restNote(program.memory.shared.size(), mostShareRows);
    for (const DeviceMemoryUse& use : program.memory.devices) {
        Table table("llrl");
        table.add({"", "captures", formatBytes(use.captured)});
        table.add({"", "executables", formatBytes(use.executables)});
        table.add({"", "alloc nodes", formatBytes(use.graphMemory)});
        table.add({"", "other allocations", formatBytes(use.otherAllocations)});
        table.add({"", "unexplained", formatBytes(use.unexplained), "contexts, code, the recorder, other programs"});
        text += wrapped(fmt::format("{} had at most {} in use, at {}:", use.name, formatBytes(use.used),
                                    formatTime(use.time)),
                        2, 4) +
                table.text();
    }
    return text;
}

} // namespace

std::string programText(const Report& report) {
    const ProgramReport& program = *report.program;
    std::string limits;
    for (const std::string& limit : program.profile->limits) {
        limits += wrapped(limit, 2, 4);
    }
    return headlineOf(*program.profile) + overviewText(report) + section("Graphs", graphListText(program)) +
           section("Totals by kernel", kernelTotalsText(program.kernels)) +
           section("Idle between launches", idleText(program)) + section("Memory", memoryUseText(program)) +
           observedGraphText(report) + section("What this file cannot tell", limits);
}

} // namespace heddle::cli
