#include "engine/analysis/report/Budgets.h"

#include "engine/analysis/CompareRuns.h"
#include "engine/analysis/report/StepTable.h"
#include "engine/base/Error.h"
#include "engine/trace/Observations.h"

#include <fmt/format.h>

#include <algorithm>

namespace heddle {
namespace {

/// Untraced launches are the truer, where a run has them.
std::optional<Spread> launchTimeOf(const Report& report, bool isUntraced) {
    return isUntraced ? report.analysis.total : report.times ? std::optional(report.times->spread) : std::nullopt;
}

/// So few launches show no spread, and a brief graph varies by a tenth from one process to the next.
std::optional<Spread> withLikelySpread(std::optional<Spread> time) {
    constexpr std::size_t leastSamples = 5;
    if (time && time->samples < leastSamples) {
        time->low = std::min(time->low, time->median - time->median / 10);
        time->high = std::max(time->high, time->median + time->median / 10);
    }
    return time;
}

std::map<Ref<ObservedGraph>, Spread> launchTimesOf(const Report& report) {
    std::map<Ref<ObservedGraph>, Spread> times;
    for (const ShapeGroup& group : report.shapes) {
        for (const GraphSummary& each : group.graphs) {
            if (each.times) {
                times.emplace(each.graph, each.times->spread);
            }
        }
    }
    return times;
}

std::optional<double> longestLaunchOf(const Report& report, bool isOneGraph) {
    if (isOneGraph) {
        const std::optional<Spread> time = launchTimeOf(report, report.analysis.total.has_value());
        return time ? std::optional(toMicroseconds(time->median)) : std::nullopt;
    }
    std::optional<double> longest;
    for (const auto& [graph, time] : launchTimesOf(report)) {
        longest = std::max(longest.value_or(0), toMicroseconds(time.median));
    }
    return longest;
}

} // namespace

std::optional<double> spentOf(const Report& report, Budget budget, bool isOneGraph) {
    isOneGraph |= !report.trace || report.trace->hasCode();
    const Observations* seen = report.trace ? report.trace->observations.get() : nullptr;
    double most = 0;
    switch (budget) {
    case Budget::Launch:
        return longestLaunchOf(report, isOneGraph);
    case Budget::Step:
        return report.steps ? std::optional(toMicroseconds(report.steps->withoutProfiler.median)) : std::nullopt;
    case Budget::Nodes:
        for (std::size_t graph = 0; !isOneGraph && graph < report.trace->graphs.size(); ++graph) {
            most = std::max<double>(most, report.trace->graphs[graph].topology.size());
        }
        return std::max<double>(most, report.run->topology.size());
    case Budget::Captures:
        return seen != nullptr ? std::optional<double>(seen->captures.size()) : std::nullopt;
    case Budget::Pool:
        break;
    }
    for (const ProcessMemoryUse& use : report.memory.processes) {
        most = std::max(most, static_cast<double>((use.captured + use.graphMemory).value));
    }
    return seen != nullptr ? std::optional(most)
           : isOneGraph    ? std::optional<double>(report.memoryPeak.value)
                           : std::nullopt;
}

std::vector<Slowdown> slowdownsOf(const Report& before, const Report& after, double fraction, bool isOneGraph) {
    std::vector<Slowdown> compared;
    const auto add = [&](const std::string& what, const std::optional<BaselineDifference>& difference) {
        if (difference) {
            compared.push_back({what, *difference});
        }
    };
    const auto quoted = [](const Topology& topology) { return fmt::format("\"{}\"", topology.graph().name.text); };
    if (before.trace != after.trace) {
        add("the step", stepDifference(before.steps, after.steps));
    }
    if (isOneGraph || after.trace->hasCode() || before.trace->hasCode()) {
        const bool isUntraced = before.analysis.total && after.analysis.total;
        add(quoted(after.run->topology), differenceOf(withLikelySpread(launchTimeOf(before, isUntraced)),
                                                      withLikelySpread(launchTimeOf(after, isUntraced))));
    } else {
        const Counterparts counterparts(*before.trace);
        const auto earlier = launchTimesOf(before);
        for (const auto& [graph, time] : launchTimesOf(after)) {
            const Topology& topology = (*after.trace)[graph].topology;
            const auto old = earlier.find(counterparts.of(topology));
            if (old != earlier.end() && areRelated((*before.trace)[old->first].topology, topology)) {
                add(quoted(topology), differenceOf(withLikelySpread(old->second), withLikelySpread(time)));
            }
        }
    }
    if (compared.empty()) {
        throw Error("the two files have no steps, and no timed graph in common");
    }
    std::erase_if(compared, [&](const Slowdown& each) {
        return each.difference.withinSpread || each.difference.fraction <= fraction;
    });
    return compared;
}

} // namespace heddle
