#include "engine/analysis/GraphList.h"
#include "engine/analysis/Steps.h"
#include "engine/rules/program/Evidence.h"

#include <fmt/format.h>

#include <algorithm>

namespace heddle::diagnosis {
namespace {

constexpr Nanoseconds leastCost = std::chrono::microseconds(100);

/// Kernels that are each too brief to be worth a launch, and that follow one another along single edges.
struct TinyRun {
    std::vector<NodeIndex> nodes;
    TimeRange range;
};
constexpr Nanoseconds tinyKernel = std::chrono::microseconds(3);
constexpr std::size_t shortestRun = 6;

std::vector<TinyRun> tinyRunsIn(const Topology& topology, const TracedLaunch& launch) {
    std::vector<TinyRun> runs;
    for (const Span& span : launch.spans) {
        if (!span.node || span.kind != Kind::Kernel || span.iteration != 0 || span.duration() >= tinyKernel) {
            continue;
        }
        const auto before = topology.predecessors(*span.node);
        if (runs.empty() || before.size() != 1 || before.front().node != runs.back().nodes.back()) {
            runs.push_back({.range = {span.start, span.end}});
        }
        runs.back().nodes.push_back(*span.node);
        runs.back().range.end = span.end;
    }
    std::erase_if(runs, [](const TinyRun& run) { return run.nodes.size() < shortestRun; });
    return runs;
}

} // namespace

void checkHostBound(const Evidence& evidence, FindingSink& report) {
    constexpr std::size_t leastSteps = 10;
    const Trace& trace = evidence.trace();
    const std::vector<IdlePeriod> idle = idlePeriodsOf(trace);
    const std::optional<Steps> steps = stepsOf(trace, idle);
    if (!steps || !steps->work || steps->count < leastSteps) {
        return;
    }
    std::vector<HostPart> host = steps->host;
    std::erase_if(host, [](const HostPart& part) { return isProfilers(part.cause) || part.cause == queuedCause; });
    Nanoseconds waited{};
    for (const HostPart& part : host) {
        waited += part.time;
    }
    const Nanoseconds own = steps->median.length() - steps->profiler();
    if (waited < leastCost || waited * 2 < own) {
        return;
    }
    const std::size_t eager = steps->work->kernelCount + steps->work->copyCount;
    report.add(evidence.about(
        trace[steps->firstLaunch].graph, {},
        {.rule = Rule::HostBound,
         .severity = Severity::Note,
         .message =
             fmt::format("The GPU waits for the host for {} of each step of {}.", formatTime(waited), formatTime(own)),
         .reason = fmt::format(
             "The longest part, {}, is {}. {}", formatTime(host.front().time), causeName(host.front().cause),
             eager > 0
                 ? fmt::format(
                       "Capture the step's {} outside graphs too, or launch the next step before waiting for this one.",
                       counted(eager, "launch"))
                 : "Prepare and launch the next step before waiting for this one."),
         .moments = {{"the median step", steps->median.start}}}));
}

void checkTinyKernels(const Evidence& evidence, FindingSink& report) {
    const Trace& trace = evidence.trace();
    for (const ShapeGroup& group : graphsByShape(trace)) {
        if (!group.times) {
            continue;
        }
        const ObservedLaunch& launch = trace[group.times->medianLaunch];
        const std::vector<TinyRun> runs = tinyRunsIn(trace[launch.graph].topology, tracedLaunchOf(trace, launch));
        std::size_t kernels = 0;
        Nanoseconds cost{};
        for (const TinyRun& run : runs) {
            kernels += run.nodes.size();
            cost += run.range.length();
        }
        const Nanoseconds whole = extentOf(trace, launch)->length();
        if (cost < leastCost || cost * 10 < whole) {
            continue;
        }
        const TinyRun& longest =
            *std::ranges::max_element(runs, {}, [](const TinyRun& run) { return run.nodes.size(); });
        report.add(evidence.about(
            launch.graph, {longest.nodes.front(), longest.nodes.back()},
            {.rule = Rule::TinyKernels,
             .severity = Severity::Note,
             .message = fmt::format("{} kernels of under {} each, in {}, take {} of a traced launch of {}.", kernels,
                                    formatTime(tinyKernel), counted(runs.size(), "chain"), formatTime(cost),
                                    formatTime(whole)),
             .reason =
                 fmt::format("Such a kernel costs more to start than to run. Fuse each chain into one kernel, by hand "
                             "or with torch.compile. The longest has {}, from {} to {}.",
                             longest.nodes.size(), evidence.nameOf(launch.graph, longest.nodes.front()),
                             evidence.nameOf(launch.graph, longest.nodes.back())),
             .moments = {evidence.momentOf(group.times->medianLaunch)}}));
    }
}

} // namespace heddle::diagnosis
