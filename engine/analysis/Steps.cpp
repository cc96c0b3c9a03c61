#include "engine/analysis/Steps.h"

#include "engine/analysis/Gpus.h"
#include "engine/analysis/GraphList.h"
#include "engine/analysis/NodeActivity.h"

#include <algorithm>
#include <functional>
#include <ranges>
#include <set>
#include <span>

namespace heddle {
namespace {

constexpr std::size_t leastSteps = 3;

/// One process's launches on one GPU, in order of time, and the topology of each.
struct LaunchSequence {
    Ref<ObservedProcess> process;
    std::vector<Ref<ObservedLaunch>> launches;
    std::vector<std::uint64_t> shapes;
};

LaunchSequence sequenceAround(const Trace& trace, const Gpus& gpus, Ref<ObservedGraph> busiest) {
    const auto gpuOf = [&](const ObservedLaunch& launch) {
        return launch.spans.empty() ? std::nullopt : std::optional(gpus.of(trace[launch.spans.front()]));
    };
    const auto traced = std::ranges::find_if(
        trace.launches, [&](const ObservedLaunch& launch) { return launch.graph == busiest && !launch.spans.empty(); });
    const auto gpu = traced != trace.launches.end() ? gpuOf(*traced) : std::nullopt;
    std::vector<std::uint64_t> shapes;
    std::ranges::transform(trace.graphs, std::back_inserter(shapes),
                           [](const ObservedGraph& graph) { return shapeOf(graph.topology); });
    LaunchSequence sequence{trace[busiest].process};
    for (std::uint32_t index = 0; index < trace.launches.size(); ++index) {
        const ObservedLaunch& launch = trace.launches[index];
        if (launch.graph && launch.error.empty() && trace[launch.graph].process == sequence.process &&
            (!gpu || gpuOf(launch).value_or(*gpu) == *gpu)) {
            sequence.launches.push_back({index});
            sequence.shapes.push_back(shapes[launch.graph.index]);
        }
    }
    return sequence;
}

/// The sequence that the later launches repeat. Empty if most of them follow none.
std::span<const std::uint64_t> patternIn(std::span<const std::uint64_t> shapes) {
    constexpr std::size_t longestStep = 2048;
    const auto late = shapes.last(std::min(shapes.size() - shapes.size() / 4, 4 * longestStep));
    std::span<const std::uint64_t> pattern;
    double bestShare = 0.7;
    for (std::size_t length = 1; length <= std::min(late.size() / 2, longestStep) && bestShare < 1; ++length) {
        std::size_t repeats = 0;
        std::size_t inARow = 0;
        std::optional<std::size_t> start;
        for (std::size_t at = length; at < late.size(); ++at) {
            inARow = late[at] == late[at - length] ? inARow + 1 : 0;
            repeats += inARow > 0 ? 1 : 0;
            start = inARow >= length ? at + 1 - length : start;
        }
        // A longer sequence must fit clearly better, or a stray launch would join many steps into one.
        if (const double share = static_cast<double>(repeats) / static_cast<double>(late.size() - length);
            start && share > bestShare) {
            pattern = late.subspan(*start, length);
            bestShare = share + 0.02;
        }
    }
    return pattern;
}

/// From the start of its first launch to that of the launch after its last: on the GPU if they were all traced, since
/// the host may run ahead, and otherwise on the host.
struct Step {
    /// Its own, and then the next.
    std::span<const Ref<ObservedLaunch>> launches;
    TimeRange range;
    bool isTraced = false;
    bool isInterrupted = false;
    bool hasFirstLaunch = false;
};

std::vector<Step> stepsIn(const Trace& trace, const LaunchSequence& sequence) {
    const auto pattern = patternIn(sequence.shapes);
    if (pattern.empty()) {
        return {};
    }
    std::set<Ref<ObservedExecutable>> launched;
    std::vector<Step> steps;
    const std::boyer_moore_searcher finder(pattern.begin(), pattern.end());
    const auto last = sequence.shapes.end() - 1;
    for (auto at = sequence.shapes.begin(); (at = std::search(at, last, finder)) != last; at += std::ssize(pattern)) {
        Step step{std::span(sequence.launches).subspan(at - sequence.shapes.begin(), pattern.size() + 1)};
        step.isTraced = std::ranges::none_of(step.launches, [&](auto launch) { return trace[launch].spans.empty(); });
        const auto startOf = [&](Ref<ObservedLaunch> launch) {
            return step.isTraced ? trace[trace[launch].spans.front()].start : timeOf(trace, trace[launch]);
        };
        step.range = {startOf(step.launches.front()), startOf(step.launches.back())};
        for (const Ref<ObservedLaunch> launch : step.launches.first(pattern.size())) {
            step.isInterrupted |= trace[launch].isInterrupted;
            step.hasFirstLaunch |= launched.insert(trace[launch].executable).second;
        }
        if (step.range.length() > Nanoseconds{}) {
            steps.push_back(step);
        }
    }
    // Tracing changes a step, so the two kinds are never mixed.
    const bool isTraced = std::cmp_greater_equal(std::ranges::count(steps, true, &Step::isTraced), leastSteps - 1);
    std::erase_if(steps, [&](const Step& step) { return step.isTraced != isTraced; });
    return steps;
}

std::vector<Nanoseconds> lengthsOf(std::span<const Step> steps) {
    std::vector<Nanoseconds> lengths;
    std::ranges::transform(steps, std::back_inserter(lengths), [](const Step& step) { return step.range.length(); });
    return lengths;
}

/// The profiler's time varies much, so a step of median length can be far from usual in the program's own time.
std::size_t nearestToBothMedians(const std::vector<Nanoseconds>& lengths, const std::vector<Nanoseconds>& own) {
    const Nanoseconds length = *medianOf(lengths);
    const Nanoseconds ownLength = *medianOf(own);
    return std::ranges::min(std::views::iota(std::size_t{0}, lengths.size()), {}, [&](std::size_t step) {
        return std::chrono::abs(lengths[step] - length) + std::chrono::abs(own[step] - ownLength);
    });
}

/// Those up to the last first launch of an executable graph, unless the program goes on making new ones, and then those
/// that take over twice as long as the later ones.
std::size_t warmUpIn(const std::vector<Step>& steps) {
    std::size_t count = steps.rend() - std::ranges::find(steps.rbegin(), steps.rend(), true, &Step::hasFirstLaunch);
    count = count * 3 <= steps.size() * 2 ? count : 1;
    const Nanoseconds usual = *medianOf(lengthsOf(std::span(steps).subspan(count)));
    while (steps[count].range.length() > 2 * usual) {
        ++count;
    }
    return count;
}

/// Tells what the host did in each step.
class StepHosts {
public:
    StepHosts(const Trace& trace, const std::vector<IdlePeriod>& idle, bool areTraced) : m_trace(trace) {
        for (const IdlePeriod& period : idle) {
            m_idleBefore[period.after] = &period;
        }
        if (!areTraced) {
            m_host.emplace(trace);
        }
    }

    std::vector<HostPart> of(const Step& step) const {
        TimeByCause parts;
        if (const auto call = m_trace[step.launches.back()].call; m_host) {
            m_host->divide(call ? m_trace[call].thread : Ref<ObservedThread>{}, step.range, parts);
        }
        for (const Ref<ObservedLaunch> launch : step.launches.subspan(1)) {
            if (const auto period = m_idleBefore.find(launch); !m_host && period != m_idleBefore.end()) {
                for (const HostPart& part : period->second->parts) {
                    parts[part.cause] += part.time;
                }
            }
        }
        return longestFirst(parts);
    }

private:
    const Trace& m_trace;
    std::map<Ref<ObservedLaunch>, const IdlePeriod*> m_idleBefore;
    std::optional<HostTime> m_host;
};

StepWork workIn(const Trace& trace, const Gpus& gpus, const Step& step, const std::vector<HostPart>& idle) {
    const std::uint32_t gpu = gpus.of(trace[trace[step.launches.front()].spans.front()]);
    StepWork work;
    Coverage covered;
    for (const GpuSpan& span : trace.spans) {
        if (span.start >= step.range.end) {
            break;
        }
        if (span.end <= step.range.start || gpus.of(span) != gpu) {
            continue;
        }
        const bool isKernel = !span.work || trace[span.work].kind == Kind::Kernel;
        (span.launch ? work.nodes
         : isKernel  ? work.kernels
                     : work.copies) +=
            covered.add(TimeRange{std::max(span.start, step.range.start), std::min(span.end, step.range.end)});
        (isKernel ? work.kernelCount : work.copyCount) += span.launch ? 0 : 1;
    }
    work.gaps = step.range.length() - work.busy();
    for (const HostPart& part : idle) {
        work.gaps -= part.time;
    }
    return work;
}

void countWaits(const Trace& trace, const Step& step, Steps& steps) {
    const TimeRange calls{timeOf(trace, trace[step.launches.front()]), timeOf(trace, trace[step.launches.back()])};
    Coverage covered;
    for (auto span = std::ranges::lower_bound(trace.hostSpans, calls.start, {}, &HostSpan::start);
         span != trace.hostSpans.end() && span->start < calls.end; ++span) {
        // A copy to pageable memory waits too, though a call that synchronizes usually follows it.
        const bool isWait = span->kind == HostSpanKind::Wait;
        const bool isBlockedCopy = span->end - span->start > std::chrono::microseconds(100) && span->label &&
                                   span->kind == HostSpanKind::WorkLaunch &&
                                   trace[span->label].find("Memcpy") != std::string::npos;
        if ((isWait || isBlockedCopy) && span->thread && trace[span->thread].process == steps.process) {
            // A runtime call encloses the driver's, and a trace may have both.
            const Nanoseconds added = covered.add(*span);
            steps.waitCount += isWait && added > Nanoseconds{} ? 1 : 0;
            steps.waiting += added;
        }
    }
}

} // namespace

std::optional<Steps> stepsOf(const Trace& trace, const std::vector<IdlePeriod>& idle) {
    const Ref<ObservedGraph> busiest = busiestGraph(trace);
    if (!busiest || !trace.knowsTimeBetweenLaunches()) {
        return std::nullopt;
    }
    const Gpus gpus(trace);
    const LaunchSequence sequence = sequenceAround(trace, gpus, busiest);
    std::vector<Step> steady = stepsIn(trace, sequence);
    if (steady.size() < leastSteps) {
        return std::nullopt;
    }
    Steps steps{
        .process = sequence.process, .launchesInStep = steady.front().launches.size() - 1, .warmUp = warmUpIn(steady)};
    steady.erase(steady.begin(), steady.begin() + static_cast<std::ptrdiff_t>(steps.warmUp));
    steps.start = steady.front().range.start;
    if (!std::ranges::all_of(steady, &Step::isInterrupted)) {
        steps.interrupted = std::erase_if(steady, [](const Step& step) { return step.isInterrupted; });
    }
    steps.count = steady.size();

    const StepHosts hosts(trace, idle, steady.front().isTraced);
    std::vector<Nanoseconds> own;
    own.reserve(steady.size());
    for (const Step& step : steady) {
        own.push_back(step.range.length() - profilersTimeIn(hosts.of(step)));
    }
    const std::size_t middle = nearestToBothMedians(lengthsOf(steady), own);
    steps.withoutProfiler = *spreadOf(own);
    steps.withoutProfiler.median = own[middle];

    const Step& median = steady[middle];
    steps.median = median.range;
    steps.firstLaunch = median.launches.front();
    steps.host = hosts.of(median);
    if (median.isTraced) {
        steps.work = workIn(trace, gpus, median, steps.host);
    }
    countWaits(trace, median, steps);
    return steps;
}

} // namespace heddle
