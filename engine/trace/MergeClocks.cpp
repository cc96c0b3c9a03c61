#include "engine/base/Error.h"
#include "engine/trace/Communication.h"
#include "engine/trace/Merge.h"

#include <algorithm>
#include <map>

namespace heddle {

namespace {

/// Files of one host that lie further apart than this are of different runs.
constexpr Nanoseconds longestPause = std::chrono::minutes(1);
constexpr std::size_t fewestForSpread = 3;

/// By operation, on the job's clock: the ends of the collectives of a part's lowest rank.
using CollectiveEnds = std::map<std::string, std::vector<Nanoseconds>>;

CollectiveEnds collectiveEndsOf(const JobPart& part) {
    CollectiveEnds ends;
    for (const auto& [operation, byRank] : collectiveSpansOf(part.trace)) {
        for (const Ref<GpuSpan> span : byRank.begin()->second) {
            ends[operation].push_back(part.start + part.trace[span].end);
        }
    }
    return ends;
}

/// How much later than in the first part the same collectives end.
struct EndDifferences {
    std::vector<Nanoseconds> all;
    /// Of the operations that no rank can finish before every rank has begun.
    std::vector<Nanoseconds> synchronizing;

    void add(const CollectiveEnds& reference, const CollectiveEnds& own) {
        for (const auto& [operation, ends] : own) {
            const auto same = reference.find(operation);
            if (same == reference.end() || same->second.size() != ends.size()) {
                continue;
            }
            const bool synchronizes =
                operation.find("All") != std::string::npos || operation.find("ReduceScatter") != std::string::npos;
            for (std::size_t index = 0; index < ends.size(); ++index) {
                all.push_back(ends[index] - same->second[index]);
                if (synchronizes) {
                    synchronizing.push_back(all.back());
                }
            }
        }
    }
};

struct ClockOffset {
    Nanoseconds median{};
    /// Nine in ten differences lie this near to the median.
    std::optional<Nanoseconds> spread;
};

std::optional<ClockOffset> offsetFrom(EndDifferences differences) {
    std::vector<Nanoseconds>& times =
        differences.synchronizing.size() >= fewestForSpread ? differences.synchronizing : differences.all;
    if (times.empty()) {
        return std::nullopt;
    }
    std::ranges::sort(times);
    const Nanoseconds median = times[times.size() / 2];
    for (Nanoseconds& time : times) {
        time = std::chrono::abs(time - median);
    }
    std::ranges::sort(times);
    return ClockOffset{median,
                       times.size() >= fewestForSpread ? std::optional(times[times.size() * 9 / 10]) : std::nullopt};
}

std::string hostOfPart(const JobPart& part) {
    const auto named =
        std::ranges::find_if(part.trace.processes, [](const ObservedProcess& each) { return !each.host.empty(); });
    return named != part.trace.processes.end() ? named->host : "";
}

Nanoseconds endOfPart(const JobPart& part) {
    Nanoseconds last{};
    for (const GpuSpan& span : part.trace.spans) {
        last = std::max(last, span.end);
    }
    for (const HostSpan& span : part.trace.hostSpans) {
        last = std::max(last, span.end);
    }
    return part.start + last;
}

/// A launcher's name for the job settles the matter, and so does one `heddle record` behind both.
bool isNamedAlike(const Trace& a, const Trace& b) {
    const auto jobOf = [](const Trace& trace) {
        return !trace.processes.empty() && trace.processes.front().rank ? trace.processes.front().rank->job : "";
    };
    return (!jobOf(a).empty() && jobOf(a) == jobOf(b)) ||
           (a.source == TraceSource::Recorder && a.clockStart == b.clockStart);
}

void requireSameTime(const JobPart& first, Nanoseconds firstEnd, const JobPart& part) {
    const Nanoseconds apart = std::max(part.start - firstEnd, first.start - endOfPart(part));
    if (first.trace.clockStart && part.trace.clockStart && apart > longestPause &&
        !isNamedAlike(first.trace, part.trace)) {
        throw FileError(part.file, fmt::format("this and {} are of different jobs: they ran {} apart", first.file,
                                               formatTime(apart)));
    }
}

void moveClock(JobPart& part, Nanoseconds ahead, std::optional<Nanoseconds> uncertainty) {
    part.start -= ahead;
    for (ObservedProcess& process : part.trace.processes) {
        process.clockUncertainty = uncertainty;
    }
}

} // namespace

std::vector<std::string> alignClocks(std::vector<JobPart>& parts) {
    // A part that does not name its host, or whose clock has no date, has a clock of its own.
    std::map<std::pair<std::string, std::size_t>, std::vector<JobPart*>> clocks;
    for (std::size_t index = 0; index < parts.size(); ++index) {
        JobPart& part = parts[index];
        part.start = part.trace.origin + part.trace.clockStart.value_or(Nanoseconds{});
        const std::string host = part.trace.clockStart ? hostOfPart(part) : "";
        clocks[{host, host.empty() ? index : 0}].push_back(&part);
    }
    const JobPart& first = parts.front();
    const Nanoseconds firstEnd = endOfPart(first);
    const CollectiveEnds reference = collectiveEndsOf(first);
    std::vector<std::string> doubts;
    for (const auto& [clock, members] : clocks) {
        if (members.front() == &first) {
            for (JobPart* part : members) {
                requireSameTime(first, firstEnd, *part);
                moveClock(*part, {}, Nanoseconds{});
            }
            continue;
        }
        EndDifferences differences;
        for (const JobPart* part : members) {
            differences.add(reference, collectiveEndsOf(*part));
        }
        const std::optional<ClockOffset> offset = offsetFrom(std::move(differences));
        const bool isOtherHost = !clock.first.empty() && !hostOfPart(first).empty();
        const JobPart& own = *members.front();
        if (!offset && !isOtherHost) {
            requireSameTime(first, firstEnd, own);
        }
        if (!offset && (isOtherHost || !own.trace.clockStart || !first.trace.clockStart)) {
            doubts.push_back(fmt::format("No collective of {} matches one of {}, so its clock is not aligned.",
                                         own.file, first.file));
        }
        if (!offset) {
            // Two clocks of which only one has a date are decades apart.
            const Nanoseconds ahead =
                own.trace.clockStart && first.trace.clockStart ? Nanoseconds{} : own.start - first.start;
            for (JobPart* part : members) {
                moveClock(*part, ahead, std::nullopt);
            }
            continue;
        }
        const Nanoseconds distance = std::chrono::abs(offset->median);
        if (distance > longestPause && own.trace.clockStart && !isNamedAlike(first.trace, own.trace)) {
            doubts.push_back(fmt::format("The collectives of {} end {} from those of {}. If their hosts' clocks are "
                                         "not that far apart, the files are of different jobs.",
                                         own.file, formatTime(distance), first.file));
        }
        // Files that name no host may well share one, and then their clock is better than the estimate.
        const bool stays = !isOtherHost && offset->spread && distance <= *offset->spread;
        for (JobPart* part : members) {
            moveClock(*part, stays ? Nanoseconds{} : offset->median, offset->spread);
        }
    }
    return doubts;
}

} // namespace heddle
