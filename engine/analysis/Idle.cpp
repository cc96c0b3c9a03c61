#include "engine/analysis/Idle.h"

#include "engine/analysis/Gpus.h"
#include "engine/analysis/Spread.h"

#include <algorithm>

namespace heddle {
namespace {

constexpr const char* untracedCause = "no range or call";

/// A stretch of one thread's time, and the innermost span around it.
struct Stretch {
    TimeRange range;
    Ref<HostSpan> span;
};

class ThreadStretches {
public:
    void open(const Trace& trace, Ref<HostSpan> span) {
        closeUntil(trace, trace[span].start);
        m_open.push_back(span);
    }

    void closeUntil(const Trace& trace, Nanoseconds time) {
        while (!m_open.empty()) {
            const Nanoseconds end = std::min(trace[m_open.back()].end, time);
            if (end > m_cursor) {
                m_stretches.push_back({{m_cursor, end}, m_open.back()});
                m_cursor = end;
            }
            if (trace[m_open.back()].end > time) {
                break;
            }
            m_open.pop_back();
        }
        m_cursor = time;
    }

    const std::vector<Stretch>& all() const { return m_stretches; }

private:
    std::vector<Stretch> m_stretches;
    std::vector<Ref<HostSpan>> m_open;
    Nanoseconds m_cursor{};
};

std::vector<ThreadStretches> stretchesOf(const Trace& trace) {
    std::vector<ThreadStretches> threads(trace.threads.size());
    for (std::uint32_t index = 0; index < trace.hostSpans.size(); ++index) {
        if (const auto thread = trace.hostSpans[index].thread) {
            threads[thread.index].open(trace, {index});
        }
    }
    for (ThreadStretches& thread : threads) {
        thread.closeUntil(trace, Nanoseconds::max());
    }
    return threads;
}

struct HostShare {
    Nanoseconds time{};
    Stretch longest;
};

void blameHost(const Trace& trace, const std::vector<Stretch>& stretches, const std::vector<TimeRange>& holes,
               IdlePeriod& period) {
    const Nanoseconds called = trace[trace[period.after].call].end;
    std::map<Ref<std::string>, HostShare> shares;
    Nanoseconds queued = period.idle;
    Nanoseconds unlabelled{};
    for (TimeRange hole : holes) {
        hole.end = std::clamp(called, hole.start, hole.end);
        queued -= hole.length();
        unlabelled += hole.length();
        auto stretch =
            std::ranges::upper_bound(stretches, hole.start, {}, [](const Stretch& each) { return each.range.end; });
        for (; stretch != stretches.end() && stretch->range.start < hole.end; ++stretch) {
            const TimeRange part{std::max(hole.start, stretch->range.start), std::min(hole.end, stretch->range.end)};
            HostShare& share = shares[trace[stretch->span].label];
            share.time += part.length();
            share.longest = part.length() > share.longest.range.length() ? Stretch{part, stretch->span} : share.longest;
            unlabelled -= part.length();
        }
    }
    Nanoseconds maximum = unlabelled;
    for (const auto& [label, share] : shares) {
        if (share.time > maximum) {
            maximum = share.time;
            period.doing = share.longest.span;
        }
    }
    if (queued * 2 > period.idle) {
        period.queued = true;
        period.doing = {};
    }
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
    const auto threads = stretchesOf(trace);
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
            if (const auto call = trace[span.launch].call; call && trace[call].thread) {
                blameHost(trace, threads[trace[call].thread.index].all(), gpu.holes, period);
            }
            periods.push_back(period);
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

std::string causeOf(const Trace& trace, const IdlePeriod& period) {
    if (period.queued) {
        return "already launched";
    }
    return period.doing && trace[period.doing].label ? trace[trace[period.doing].label] : untracedCause;
}

std::string causeName(const std::string& cause) {
    return cause == untracedCause ? "untraced host code" : cause;
}

std::vector<IdleCause> idleByCause(const Trace& trace, const std::vector<IdlePeriod>& periods) {
    std::map<std::pair<Ref<ObservedProcess>, std::string>, std::vector<const IdlePeriod*>> groups;
    for (const IdlePeriod& period : periods) {
        groups[{period.process, causeOf(trace, period)}].push_back(&period);
    }
    std::vector<IdleCause> causes;
    causes.reserve(groups.size());
    for (const auto& [key, members] : groups) {
        IdleCause cause{.process = key.first, .cause = key.second, .periods = members.size()};
        std::vector<Nanoseconds> times;
        times.reserve(members.size());
        for (const IdlePeriod* period : members) {
            times.push_back(period->idle);
            cause.total += period->idle;
        }
        cause.median = *medianOf(std::move(times));
        cause.longest = *std::ranges::max(members, {}, &IdlePeriod::idle);
        causes.push_back(std::move(cause));
    }
    std::ranges::stable_sort(causes, std::greater(), &IdleCause::total);
    return causes;
}

} // namespace heddle
