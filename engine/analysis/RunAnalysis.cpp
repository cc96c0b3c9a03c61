#include "engine/analysis/RunAnalysis.h"

#include "engine/analysis/CriticalPath.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace heddle {
namespace {

std::optional<std::size_t> placeOfMedian(const std::vector<Nanoseconds>& lengths) {
    if (lengths.empty()) {
        return std::nullopt;
    }
    std::vector<std::size_t> places(lengths.size());
    std::iota(places.begin(), places.end(), 0);
    std::ranges::stable_sort(places, {}, [&](std::size_t place) { return lengths[place]; });
    return places[(places.size() - 1) / 2];
}

struct NodeSamples {
    std::vector<Nanoseconds> durations;
    std::vector<Nanoseconds> added;
    std::vector<std::uint32_t> executions;
};

void sampleNodes(const std::vector<NodeActivity>& activities, std::vector<NodeSamples>& samples) {
    for (NodeIndex node = 0; node < activities.size(); ++node) {
        if (activities[node].executions != 0) {
            samples[node].durations.push_back(activities[node].duration);
            samples[node].added.push_back(activities[node].added);
            samples[node].executions.push_back(activities[node].executions);
        }
    }
}

std::vector<std::optional<NodeTimes>> timeNodes(std::vector<NodeSamples> samples) {
    std::vector<std::optional<NodeTimes>> times(samples.size());
    for (NodeIndex node = 0; node < samples.size(); ++node) {
        auto& [durations, added, executions] = samples[node];
        if (const auto duration = spreadOf(std::move(durations))) {
            std::ranges::sort(executions);
            times[node] = NodeTimes{*duration, executions[executions.size() / 2], *medianOf(std::move(added))};
        }
    }
    return times;
}

/// The median of a part of the overlaps, over those in which it is known.
template <class Part>
std::optional<Nanoseconds> medianPart(const std::vector<Overlap>& samples, Part Overlap::* part) {
    std::vector<Nanoseconds> known;
    for (const Overlap& sample : samples) {
        if (const std::optional<Nanoseconds> value = sample.*part) {
            known.push_back(*value);
        }
    }
    return medianOf(std::move(known));
}

Overlap medianOverlap(std::vector<Overlap> samples) {
    Overlap median = samples.front();
    median.trigger = medianPart(samples, &Overlap::trigger);
    median.overlap = *medianPart(samples, &Overlap::overlap);
    median.after = *medianPart(samples, &Overlap::after);
    if (median.overlap > Nanoseconds{}) {
        // Their work is known to be none, which says nothing about an overlap whose wait was not timed.
        std::erase_if(samples, [](const Overlap& sample) { return sample.overlap == Nanoseconds{}; });
    }
    median.work = medianPart(samples, &Overlap::work);
    median.waiting.reset();
    if (median.work) {
        median.work = std::min(*median.work, median.overlap);
        median.waiting = median.overlap - *median.work;
    }
    return median;
}

void addCriticalPath(const Topology& topology, const TracedLaunch& launch, RunAnalysis& analysis) {
    for (const CriticalStep& step : criticalPathOf(topology, activityIn(topology, launch))) {
        analysis.criticalStep[step.node] = analysis.criticalPath.size();
        analysis.criticalPredecessor[step.node] = step.predecessor;
        analysis.criticalPath.push_back(step.node);
    }
}

bool spreadHolds(const Spread& spread, Nanoseconds time) {
    return spread.low <= time && time <= spread.high;
}

} // namespace

const Overlap* RunAnalysis::overlapOf(NodeIndex from, NodeIndex to) const {
    const auto found = std::ranges::lower_bound(overlaps, std::pair(to, from), {},
                                                [](const Overlap& each) { return std::pair(each.to, each.from); });
    return found != overlaps.end() && found->to == to && found->from == from ? &*found : nullptr;
}

const Overlap* RunAnalysis::overlapInto(NodeIndex consumer) const {
    const auto first = std::ranges::lower_bound(overlaps, consumer, {}, &Overlap::to);
    const auto last = std::ranges::upper_bound(overlaps, consumer, {}, &Overlap::to);
    return first == last ? nullptr : &*std::ranges::max_element(first, last, {}, &Overlap::overlap);
}

RunAnalysis analyse(const Run& run) {
    RunAnalysis analysis{.total = spreadOf(run.totals)};
    std::vector<NodeSamples> nodes(run.topology.size());
    std::map<std::pair<NodeIndex, NodeIndex>, std::vector<Overlap>> overlaps;
    std::vector<Nanoseconds> lengths;
    for (std::size_t position = 0; position < run.launches.size(); ++position) {
        const TracedLaunch launch = run.launch(position);
        sampleNodes(activityIn(run.topology, launch), nodes);
        for (const SpanOverlap& overlap : overlapsIn(run.document, run.topology, launch)) {
            overlaps[{overlap.times.to, overlap.times.from}].push_back(overlap.times);
        }
        lengths.push_back(lengthOf(launch));
        for (const Span& span : launch.spans) {
            ++(span.node ? analysis.matchedSpans : analysis.unmatchedSpans);
        }
    }
    analysis.nodes = timeNodes(std::move(nodes));
    for (const auto& times : analysis.nodes) {
        analysis.longestNode = std::max(analysis.longestNode, times ? times->duration.median : Nanoseconds{});
    }
    for (auto& [ends, samples] : overlaps) {
        analysis.overlaps.push_back(medianOverlap(std::move(samples)));
    }
    analysis.tracedTotal = spreadOf(lengths);
    analysis.medianLaunch = placeOfMedian(lengths);
    analysis.criticalStep.resize(run.topology.size());
    analysis.criticalPredecessor.resize(run.topology.size());
    if (analysis.medianLaunch) {
        const TracedLaunch median = run.launch(*analysis.medianLaunch);
        analysis.busy = busyTimeOf(median);
        addCriticalPath(run.topology, median, analysis);
    }
    return analysis;
}

std::optional<BaselineDifference> compareWithBaseline(const RunAnalysis& run, const RunAnalysis& baseline) {
    if (!run.total || !baseline.total) {
        return std::nullopt;
    }
    const Nanoseconds before = baseline.total->median;
    const Nanoseconds difference = run.total->median - before;
    const double fraction = before == Nanoseconds{} ? 0 : toMicroseconds(difference) / toMicroseconds(before);
    return BaselineDifference{before, difference, fraction,
                              spreadHolds(*run.total, before) || spreadHolds(*baseline.total, run.total->median)};
}

std::string describe(const BaselineDifference& difference) {
    if (difference.difference == Nanoseconds{}) {
        return "no difference";
    }
    const bool faster = difference.difference < Nanoseconds{};
    return fmt::format("{} {} ({}{:.1f}%){}", formatTime(std::chrono::abs(difference.difference)),
                       faster ? "faster" : "slower", faster ? "−" : "+", std::abs(difference.fraction) * 100,
                       difference.withinSpread ? ", within the spread" : "");
}

} // namespace heddle
