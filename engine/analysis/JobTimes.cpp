#include "engine/analysis/JobTimes.h"

#include "engine/analysis/NodeActivity.h"
#include "engine/trace/Communication.h"

#include <algorithm>
#include <map>

namespace heddle {

namespace {

using TimesByRank = std::map<std::uint32_t, RankTimes>;

void addKernelUnions(const Trace& trace, TimesByRank& ranks) {
    struct Unions {
        Coverage compute;
        Coverage communication;
        Coverage both;
    };
    const std::vector<bool> communicates = communicationWorks(trace);
    std::map<std::uint32_t, Unions> unions;
    for (const GpuSpan& span : trace.spans) {
        const auto rank = rankOf(trace, span);
        if (rank && span.work && trace[span.work].kind == Kind::Kernel) {
            Unions& own = unions[*rank];
            RankTimes& times = ranks[*rank];
            const bool isCommunication = communicates[span.work.index];
            const Nanoseconds computed = isCommunication ? Nanoseconds{} : own.compute.add(span);
            const Nanoseconds communicated = isCommunication ? own.communication.add(span) : Nanoseconds{};
            times.compute = times.compute.value_or(Nanoseconds{}) + computed;
            times.communication = times.communication.value_or(Nanoseconds{}) + communicated;
            times.exposed = times.exposed.value_or(Nanoseconds{}) + own.both.add(span) - computed;
        }
    }
}

/// One rank's kernels of one operation, and the next that is in no collective yet.
struct CollectiveQueue {
    RankTimes* rank = nullptr;
    const std::vector<Ref<GpuSpan>>* spans = nullptr;
    std::size_t next = 0;

    bool isEmpty() const { return next == spans->size(); }
    Ref<GpuSpan> head() const { return (*spans)[next]; }
};

Collective takeCollective(const Trace& trace, std::vector<CollectiveQueue>& queues, const CollectiveQueue& last) {
    const GpuSpan& span = trace[last.head()];
    Collective collective{
        last.head(), last.rank->rank, static_cast<std::uint32_t>(queues.size()), {span.start, span.end}};
    Nanoseconds shortestWait = Nanoseconds::max();
    Nanoseconds allWaits{};
    for (CollectiveQueue& queue : queues) {
        const GpuSpan& own = trace[queue.head()];
        const Nanoseconds wait = span.start - own.start;
        collective.whole = {std::min(collective.whole.start, own.start), std::max(collective.whole.end, own.end)};
        queue.rank->waited += wait;
        allWaits += wait;
        shortestWait = &queue == &last ? shortestWait : std::min(shortestWait, wait);
        ++queue.next;
    }
    collective.transfer = collective.whole.end - span.start;
    collective.longestWait = span.start - collective.whole.start;
    collective.meanWait = allWaits / (collective.ranks - 1);
    ++last.rank->cameLast;
    last.rank->delayed += shortestWait;
    return collective;
}

/// Kernels are of one collective if they all ran at some moment, as far as the clocks can tell.
void matchCollectives(const Trace& trace, std::vector<CollectiveQueue> queues, Nanoseconds tolerance, JobTimes& job) {
    while (queues.size() > 1 && std::ranges::none_of(queues, &CollectiveQueue::isEmpty)) {
        const CollectiveQueue& last = *std::ranges::max_element(
            queues, {}, [&](const CollectiveQueue& queue) { return trace[queue.head()].start; });
        const Nanoseconds start = trace[last.head()].start;
        bool overlap = true;
        for (CollectiveQueue& queue : queues) {
            for (; !queue.isEmpty() && trace[queue.head()].end + tolerance < start; ++queue.next) {
                overlap = false;
            }
        }
        if (overlap) {
            job.collectives.push_back(takeCollective(trace, queues, last));
            job.unmatched -= queues.size();
        }
    }
}

} // namespace

bool isJob(const Trace& trace) {
    std::optional<std::uint32_t> seen;
    for (const ObservedProcess& process : trace.processes) {
        if (process.rank && seen && *seen != process.rank->index) {
            return true;
        }
        seen = process.rank ? std::optional(process.rank->index) : seen;
    }
    return false;
}

JobTimes jobTimesOf(const Trace& trace) {
    TimesByRank ranks;
    Nanoseconds uncertainty{};
    for (const ObservedProcess& process : trace.processes) {
        if (process.rank) {
            ranks.try_emplace(process.rank->index,
                              RankTimes{process.rank->index, process.host, process.clockUncertainty});
            uncertainty = std::max(uncertainty, process.clockUncertainty.value_or(Nanoseconds{}));
        }
    }
    JobTimes job;
    if (ranks.empty()) {
        return job;
    }
    addKernelUnions(trace, ranks);
    for (const auto& [operation, byRank] : collectiveSpansOf(trace)) {
        std::vector<CollectiveQueue> queues;
        queues.reserve(byRank.size());
        for (const auto& [rank, spans] : byRank) {
            queues.push_back({&ranks[rank], &spans});
            job.kernels += spans.size();
            job.unmatched += spans.size();
        }
        matchCollectives(trace, std::move(queues), uncertainty, job);
    }
    std::ranges::stable_sort(job.collectives, {}, [](const Collective& each) { return each.whole.start; });
    job.ranks.reserve(ranks.size());
    for (auto& [rank, times] : ranks) {
        job.ranks.push_back(std::move(times));
    }
    const RankTimes& worst = *std::ranges::max_element(job.ranks, {}, &RankTimes::delayed);
    // A host whose clock is ahead by an unknown amount would seem to come last to everything.
    const bool areComparable = std::ranges::all_of(job.ranks, [&](const RankTimes& each) {
        return each.clockUncertainty || each.host.empty() || each.host == job.ranks.front().host;
    });
    if (areComparable && worst.cameLast != 0 &&
        worst.delayed / static_cast<std::int64_t>(worst.cameLast) > uncertainty) {
        job.straggler = worst.rank;
    }
    return job;
}

} // namespace heddle
