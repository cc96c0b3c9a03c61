#include "engine/lessons/OffScript.h"

#include "engine/analysis/Compare.h"
#include "engine/analysis/RunAnalysis.h"
#include "engine/analysis/Schedule.h"
#include "engine/model/Edits.h"

#include <algorithm>

namespace heddle {
namespace {

struct TimedRun {
    const Run* run = nullptr;
    RunAnalysis analysis;
    Comparison comparison;
};

/// With nothing but edges gone, the recorded launch itself can be replayed.
std::optional<Estimate> replayedWithoutEdges(const TimedRun& timed) {
    const Topology& topology = timed.run->topology;
    WhatIf change;
    for (const Difference& difference : timed.comparison.differences) {
        if (difference.aspect != Aspect::Edge || difference.mark != Mark::Removed ||
            !topology.graph().find(difference.nodes.front())->scope.isTop()) {
            return std::nullopt;
        }
        change.without.push_back(
            {*topology.indexOf(difference.nodes.front()), *topology.indexOf(difference.nodes.back())});
    }
    return estimate(topology, timed.run->launch(*timed.analysis.medianLaunch), change);
}

struct RecordedTime {
    /// Less any wait for a producer.
    Nanoseconds work{};
    /// The part that a programmatic edge was seen to bring forward.
    Nanoseconds early{};
    bool isExact = false;
};

bool isUnchanged(const Node& node, const Graph& graph, const TimedRun& timed) {
    const std::set<NodeId> inside = withDescendants(graph, {node.id});
    return std::ranges::none_of(timed.comparison.differences, [&](const Difference& difference) {
        if (difference.aspect == Aspect::Source || difference.aspect == Aspect::Buffer) {
            return difference.mark == Mark::Changed;
        }
        return std::ranges::any_of(difference.nodes, [&](const NodeName& name) {
            const Node* named = graph.find(name);
            return named != nullptr && inside.contains(named->id) &&
                   (difference.aspect == Aspect::Node || named->id != node.id);
        });
    });
}

std::optional<RecordedTime> recordedTimeOf(const Node& node, const Graph& graph, std::span<const TimedRun> runs) {
    std::optional<RecordedTime> best;
    for (const TimedRun& timed : runs) {
        const Topology& topology = timed.run->topology;
        for (NodeIndex index = 0; index < topology.size(); ++index) {
            const Node& recorded = topology.node(index);
            const bool isCopy = recorded.name != node.name && recorded.scope.isTop() &&
                                bodyCount(node.operation) == 0 && recorded.operation == node.operation;
            const NodeTimes* times = timed.analysis.timesOf(index);
            if (times == nullptr || recorded.kind() != node.kind() || (recorded.name != node.name && !isCopy)) {
                continue;
            }
            const Overlap* overlap = timed.analysis.overlapInto(index);
            const Overlap seen = overlap != nullptr && isProgrammatic(overlap->type) ? *overlap : Overlap{};
            const RecordedTime time{times->duration.median - seen.waiting.value_or(Nanoseconds{}),
                                    seen.work.value_or(Nanoseconds{}),
                                    isUnchanged(isCopy ? recorded : node, isCopy ? topology.graph() : graph, timed)};
            if (!best || std::pair(time.isExact, time.early) > std::pair(best->isExact, best->early)) {
                best = time;
            }
        }
    }
    return best;
}

/// From the end of a node to the start of the next.
Nanoseconds usualGap(const TimedRun& timed) {
    std::vector<Nanoseconds> gaps;
    for (const auto& slack : slackIn(timed.run->topology, timed.run->launch(*timed.analysis.medianLaunch))) {
        if (slack && slack->gap) {
            gaps.push_back(*slack->gap);
        }
    }
    return medianOf(std::move(gaps)).value_or(Nanoseconds{});
}

OffScriptEstimate layAlongEdges(const Topology& topology, std::span<const TimedRun> runs) {
    OffScriptEstimate result{.device = runs.front().run->device.name};
    const Nanoseconds gap = usualGap(runs.front());
    std::vector<Nanoseconds> starts(topology.size());
    std::vector<Nanoseconds> ends(topology.size());
    for (const NodeIndex index : topology.members({})) {
        const Node& node = topology.node(index);
        const auto found = recordedTimeOf(node, topology.graph(), runs);
        const RecordedTime time = found.value_or(RecordedTime{});
        if (found && !time.isExact) {
            result.changed.push_back(node.name);
        } else if (!found && (node.kind() <= Kind::Host || bodyCount(node.operation) > 0)) {
            result.unknown.push_back(node.name);
        }
        for (const auto& [from, type] : topology.predecessors(index)) {
            const Nanoseconds ready = type == EdgeType::Default       ? ends[from] + (found ? gap : Nanoseconds{})
                                      : type == EdgeType::LaunchOrder ? starts[from]
                                                                      : ends[from] - time.early;
            starts[index] = std::max({starts[index], starts[from], ready});
        }
        ends[index] = starts[index] + time.work;
        result.length = std::max(result.length, ends[index]);
    }
    return result;
}

/// Node times come from traced launches, but the learner has seen untraced ones. So only the change is carried over,
/// and it shrinks with the whole where tracing has lengthened the launch.
Nanoseconds asUntraced(const Estimate& traced, const TimedRun& basis) {
    if (!basis.analysis.total || traced.measured <= Nanoseconds{}) {
        return traced.estimated;
    }
    const Nanoseconds total = basis.analysis.total->median;
    const double share = std::min(1.0, toMicroseconds(total) / toMicroseconds(traced.measured));
    return total + std::chrono::round<Nanoseconds>((traced.estimated - traced.measured) * share);
}

} // namespace

std::optional<OffScriptEstimate> estimateOffScript(const Document& document, const Graph& graph,
                                                   std::span<const RunPointer> runs) {
    const Topology topology(graph);
    std::vector<TimedRun> timed;
    for (const RunPointer& run : runs) {
        if (run->started.mode == LaunchMode::Graph && !run->launches.empty()) {
            timed.push_back(
                {run.get(), analyse(*run), compareGraphs({run->document, run->topology}, {document, topology})});
        }
    }
    if (timed.empty() || topology.hasCycle()) {
        return std::nullopt;
    }
    std::ranges::stable_sort(timed, {}, [](const TimedRun& each) { return each.comparison.differences.size(); });
    for (const TimedRun& each : timed) {
        if (const auto replayed = replayedWithoutEdges(each)) {
            return OffScriptEstimate{asUntraced(*replayed, each), each.run->device.name};
        }
    }
    OffScriptEstimate laid = layAlongEdges(topology, timed);
    if (laid.length <= Nanoseconds{}) {
        return std::nullopt;
    }
    const TimedRun nearest{timed.front().run, timed.front().analysis, {}};
    const Nanoseconds unchanged = layAlongEdges(nearest.run->topology, {&nearest, 1}).length;
    laid.length = asUntraced({unchanged, laid.length}, nearest);
    return laid;
}

} // namespace heddle
