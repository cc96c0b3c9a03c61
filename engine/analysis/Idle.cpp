#include "engine/analysis/Idle.h"

#include "engine/analysis/Gpus.h"
#include "engine/analysis/Spread.h"

#include <algorithm>

namespace heddle {
namespace {

std::vector<HostPart> partsOf(const Trace& trace, const HostTime& host, const std::vector<TimeRange>& holes,
                              Ref<HostSpan> call) {
    TimeByCause parts;
    for (const TimeRange& hole : holes) {
        const Nanoseconds called = call ? std::clamp(trace[call].end, hole.start, hole.end) : hole.end;
        host.divide(call ? trace[call].thread : Ref<ObservedThread>{}, {hole.start, called}, parts);
        if (called < hole.end) {
            parts[queuedCause] += hole.end - called;
        }
    }
    return longestFirst(parts);
}

struct GpuProgress {
    Ref<ObservedLaunch> latest;
    Nanoseconds launchesEnd{};
    Nanoseconds covered{};
    std::vector<TimeRange> holes;
};

/// Whether the process made a launch between these two that was not traced, so that nothing is known of the GPU.
bool hasUntracedBetween(const Trace& trace, const IdlePeriod& period, const std::vector<std::uint32_t>& untraced) {
    auto launch = std::ranges::upper_bound(untraced, period.before.index);
    for (; launch != untraced.end() && *launch < period.after.index; ++launch) {
        const auto thread = trace[trace.launches[*launch].call].thread;
        if (thread && trace[thread].process == period.process) {
            return true;
        }
    }
    return false;
}

std::vector<std::uint32_t> untracedLaunchesOf(const Trace& trace) {
    std::vector<std::uint32_t> untraced;
    for (std::uint32_t index = 0; index < trace.launches.size(); ++index) {
        if (const ObservedLaunch& launch = trace.launches[index];
            launch.spans.empty() && launch.call && launch.error.empty()) {
            untraced.push_back(index);
        }
    }
    return untraced;
}

} // namespace

std::vector<IdlePeriod> idlePeriodsOf(const Trace& trace) {
    if (!trace.knowsTimeBetweenLaunches()) {
        return {};
    }
    const Gpus gpus(trace);
    const HostTime host(trace);
    const auto untraced = untracedLaunchesOf(trace);
    std::vector<GpuProgress> progress(gpus.count());
    std::vector<IdlePeriod> periods;
    for (std::uint32_t index = 0; index < trace.spans.size(); ++index) {
        const GpuSpan& span = trace.spans[index];
        GpuProgress& gpu = progress[gpus.of(span)];
        if (gpu.latest && span.start > gpu.covered) {
            gpu.holes.push_back({gpu.covered, span.start});
        }
        gpu.covered = std::max(gpu.covered, span.end);
        if (!span.launch || trace[span.launch].spans.front().index != index) {
            continue;
        }
        IdlePeriod period{span.stream ? trace[span.stream].process : Ref<ObservedProcess>{}, gpu.latest, span.launch,
                          TimeRange{gpu.launchesEnd, span.start}};
        for (const TimeRange& hole : gpu.holes) {
            period.idle += hole.length();
        }
        if (!gpu.holes.empty() && !hasUntracedBetween(trace, period, untraced)) {
            period.parts = partsOf(trace, host, gpu.holes, trace[span.launch].call);
            periods.push_back(std::move(period));
        }
        gpu.holes.clear();
        if (const Nanoseconds end = extentOf(trace, trace[span.launch])->end; end >= gpu.launchesEnd) {
            gpu.latest = span.launch;
            gpu.launchesEnd = end;
            gpu.covered = std::max(gpu.covered, end);
        }
    }
    return periods;
}

std::vector<HostPart> longestFirst(const TimeByCause& parts) {
    std::vector<HostPart> sorted;
    sorted.reserve(parts.size());
    for (const auto& [cause, time] : parts) {
        sorted.push_back({cause, time});
    }
    std::ranges::stable_sort(sorted, std::greater(), &HostPart::time);
    return sorted;
}

Nanoseconds profilersTimeIn(const std::vector<HostPart>& parts) {
    Nanoseconds sum{};
    for (const HostPart& part : parts) {
        sum += isProfilers(part.cause) ? part.time : Nanoseconds{};
    }
    return sum;
}

std::string causeName(std::string_view cause) {
    return std::string(cause == untracedCause ? "untraced host code" : cause);
}

std::vector<IdleCause> idleByCause(const std::vector<IdlePeriod>& periods) {
    std::map<std::pair<Ref<ObservedProcess>, std::string_view>, std::pair<IdleCause, std::vector<Nanoseconds>>> groups;
    for (const IdlePeriod& period : periods) {
        for (const HostPart& part : period.parts) {
            auto& [cause, times] = groups[{period.process, part.cause}];
            times.push_back(part.time);
            cause.total += part.time;
            if (part.time > cause.longest) {
                cause.longest = part.time;
                cause.longestPeriod = period.range;
            }
        }
    }
    std::vector<IdleCause> causes;
    causes.reserve(groups.size());
    for (auto& [key, group] : groups) {
        IdleCause& cause = causes.emplace_back(group.first);
        std::tie(cause.process, cause.cause) = key;
        cause.periods = group.second.size();
        cause.median = *medianOf(std::move(group.second));
    }
    std::ranges::stable_sort(causes, std::greater(), &IdleCause::total);
    return causes;
}

} // namespace heddle
