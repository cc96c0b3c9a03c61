#include "engine/analysis/report/TraceTables.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace heddle {
namespace {

constexpr std::string_view hostHelp = "The innermost NVTX range or call of the launching thread.";

Cell graphNameOf(const Trace& trace, Ref<ObservedGraph> graph) {
    return graph ? Cell(trace[graph].topology.graph().name.text) : Cell();
}

/// What the graphs hold together. Each is unknown if it was measured for none.
struct HeldByGraphs {
    std::optional<Bytes> captured;
    std::optional<Bytes> executables;
};

HeldByGraphs heldBy(const Report& report, std::span<const GraphSummary> graphs) {
    HeldByGraphs held;
    for (const GraphSummary& each : graphs) {
        const GraphMemoryUse& use = report.memory.graphs[each.graph.index];
        addKnown(held.captured, report.trace->observations ? std::optional(use.captured) : std::nullopt);
        addKnown(held.executables, use.instantiation);
        addKnown(held.executables, use.firstLaunch);
    }
    return held;
}

std::string idleSummary(const Trace& trace, const std::vector<IdlePeriod>& periods) {
    if (!trace.knowsTimeBetweenLaunches()) {
        return "A run measures each launch alone, so the time between launches is not known.";
    }
    Nanoseconds total{};
    Nanoseconds profilers{};
    for (const IdlePeriod& period : periods) {
        total += period.idle;
        profilers += profilersTimeIn(period.parts);
    }
    return periods.empty()
               ? "Idle time lies between traced launches, and there are fewer than two."
               : fmt::format("The GPU was idle for {} between launches, of which the profiler caused about {}.",
                             formatTime(total), formatTime(profilers));
}

} // namespace

ReportTable graphTable(const Report& report) {
    const Trace& trace = *report.trace;
    const std::vector<std::uint32_t> numbers = launchNumbersOf(trace);
    ReportTable table;
    for (std::size_t shape = 0; shape < report.shapes.size(); ++shape) {
        for (const GraphSummary& each : report.shapes[shape].graphs) {
            const std::optional<LaunchTimes>& times = each.times;
            const HeldByGraphs held = heldBy(report, {&each, 1});
            table.add({{"Graph", "name", graphNameOf(trace, each.graph)},
                       processFigure(trace, trace[each.graph].process),
                       {report.shapes.size() < trace.graphs.size() ? "Topology" : "", "shape", Identifier{shape + 1}},
                       {"Nodes", "nodes", trace[each.graph].topology.size()},
                       {"Launches", "launches", each.launches},
                       {"", "traced_launches", times ? times->traced : 0},
                       {"Interrupted", "", times && times->interrupted != 0 ? times->interrupted : Cell()},
                       {"", "interrupted_launches", times ? times->interrupted : 0},
                       {"Min", "min_us", times ? times->shortest : Cell()},
                       {"Median", "median_us", times ? times->spread.median : Cell()},
                       {"p99", "p99_us", times ? times->p99 : Cell()},
                       {"", "slowest_us", times ? times->longest : Cell()},
                       {"", "slowest_launch", times ? Identifier{numbers[times->slowestLaunch.index]} : Cell()},
                       {"Captured", "", held.captured},
                       {"Executable", "", held.executables}},
                      each.graph);
        }
    }
    return table;
}

ReportTable topologyTable(const Report& report) {
    ReportTable table;
    for (std::size_t shape = 0; shape < report.shapes.size(); ++shape) {
        if (const ShapeGroup& group = report.shapes[shape]; group.graphs.size() > 1) {
            const HeldByGraphs held = heldBy(report, group.graphs);
            table.add({{"Topology", "", Identifier{shape + 1}},
                       {"Graphs", "", group.graphs.size()},
                       {"Launches", "", group.launches},
                       {"Median", "", group.times ? group.times->spread.median : Cell()},
                       {"p99", "", group.times ? group.times->p99 : Cell()},
                       {"Captured", "", held.captured},
                       {"Executables", "", held.executables}});
        }
    }
    return table;
}

ReportTable kernelTable(const Trace& trace, const KernelTotals& totals) {
    if (totals.rows.empty()) {
        return {hasOnlyGraphs(trace)  ? "A dump has no times. Join a trace of the same program to it."
                : trace.spans.empty() ? "No work on a GPU was traced."
                                      : "No launch of this graph was traced."};
    }
    ReportTable table{.summary = fmt::format("In all, {} of work, and {} of gaps inside launches.",
                                             formatTime(totals.added), formatTime(totals.gaps)),
                      .mainColumn = 8};
    const double whole = toMicroseconds(std::max(totals.added + totals.gaps, Nanoseconds(1)));
    for (const KernelTotal& row : totals.rows) {
        table.add(
            {{"Kernel", "name", row.name},
             {"", "kind", spell(row.kind)},
             {"Runs", "count", row.count},
             {"Mean", "", row.reported / static_cast<std::int64_t>(row.count)},
             {"Longest", "", trace[row.longest].end - trace[row.longest].start, "Choose a row to go to this one."},
             {"Kernel time", "reported_us", row.reported, "The sum of their durations, overlap included."},
             {"Non-overlapped", "added_us", row.added, "Time in which kernels overlap counts for the earlier one."},
             {"Alone", "alone_us", row.alone, "The time in which nothing else ran on the GPU."},
             {"Share", "", Fraction{toMicroseconds(row.added) / whole}, "Of the work and the gaps together."}},
            row.longest);
    }
    return table;
}

ReportTable idleCauseTable(const Trace& trace, const std::vector<IdlePeriod>& periods) {
    ReportTable table{.summary = idleSummary(trace, periods), .mainColumn = 7};
    for (const IdleCause& cause : idleByCause(periods)) {
        table.add({{"The host was in", "", causeName(cause.cause), hostHelp},
                   processFigure(trace, cause.process),
                   {"", "host", cause.cause},
                   {"", "profiler", isProfilers(cause.cause)},
                   {"Times", "periods", cause.periods},
                   {"Median", "median_us", cause.median},
                   {"Longest", "longest_us", cause.longest, "Choose a row to see this moment."},
                   {"Idle in all", "total_us", cause.total}},
                  cause.longestPeriod);
    }
    return table;
}

ReportTable idlePeriodTable(const Trace& trace, const std::vector<IdlePeriod>& periods, std::size_t maxRows) {
    ReportTable table{.summary = idleSummary(trace, periods), .mainColumn = 4};
    if (periods.size() > maxRows) {
        table.summary += fmt::format(" These are the longest {}.", maxRows);
    }
    const std::vector<std::uint32_t> numbers = launchNumbersOf(trace);
    std::vector<IdlePeriod> longest(std::min(periods.size(), maxRows));
    std::ranges::partial_sort_copy(periods, longest, std::greater(), &IdlePeriod::idle, &IdlePeriod::idle);
    for (const IdlePeriod& period : longest) {
        const std::string_view cause = period.parts.front().cause;
        table.add({{"The host was mostly in", "", causeName(cause), hostHelp},
                   processFigure(trace, period.process),
                   {"", "host", cause},
                   {"At", "start_us", period.range.start, "Choose a row to see this moment."},
                   {"Idle", "idle_us", period.idle},
                   {"", "next_graph", graphNameOf(trace, trace[period.after].graph)},
                   {"", "next_launch", Identifier{numbers[period.after.index]}}},
                  period.range);
    }
    return table;
}

ReportTable aboutTable(const Trace& trace) {
    const std::string devices = deviceNames(trace);
    ReportTable table{fmt::format("{}{}{}", sourceName(trace), devices.empty() ? "" : " · ", devices)};
    const auto add = [&](const std::string& topic, const std::string& text) {
        table.add({{"Topic", "", topic}, {"About this file", "", text}});
    };
    for (const std::string& warning : trace.warnings) {
        add("Warning", warning);
    }
    if (!trace.ambiguous.empty()) {
        add("Ambiguous", counted(trace.ambiguous.size(), "span") +
                             " were joined to the dump by order alone, where another node would have fitted as well.");
    }
    for (const std::string& limit : trace.limits) {
        add("Cannot tell", limit);
    }
    if (!trace.spans.empty()) {
        const SpanTotals spans = spanTotalsOf(trace);
        add("GPU records", fmt::format("{}. The GPU was busy for {}.", describe(spans), formatTime(spans.busy)));
    }
    for (std::uint32_t index = 0; index < trace.processes.size(); ++index) {
        if (!trace.processes[index].command.empty()) {
            add(processName(trace, {index}), trace.processes[index].command);
        }
    }
    return table;
}

std::string_view sourceName(const Trace& trace) {
    constexpr std::array names{"Recording", "Dump", "Trace", "Dump and trace", "Run", "Nsight Systems export"};
    return names.at(static_cast<std::size_t>(trace.source));
}

std::string deviceNames(const Trace& trace) {
    std::set<std::string_view> names;
    for (const ObservedProcess& process : trace.processes) {
        for (const DeviceInfo& device : process.devices) {
            names.insert(device.name);
        }
    }
    names.erase("");
    return fmt::format("{}", fmt::join(names, ", "));
}

std::string processName(const Trace& trace, Ref<ObservedProcess> process) {
    if (process && trace[process].rank && trace.processes.size() > 1) {
        return fmt::format("Rank {}, process {}", trace[process].rank->index, trace[process].id);
    }
    return process && trace[process].id != 0 ? fmt::format("Process {}", trace[process].id) : "The program";
}

Figure processFigure(const Trace& trace, Ref<ObservedProcess> process) {
    return {trace.processes.size() > 1 ? "Process" : "", "process", process ? Identifier{trace[process].id} : Cell()};
}

std::string describe(const SpanTotals& spans) {
    return fmt::format("{} matched to nodes, {} unmatched, {} outside graphs", spans.matched, spans.unmatched,
                       spans.outsideGraphs);
}

} // namespace heddle
