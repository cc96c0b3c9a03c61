#include "engine/analysis/report/JobTables.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {

namespace {

std::string whyNoCollectives(const JobTimes& job) {
    return job.kernels == 0
               ? "No NCCL kernel was traced, so there are no collectives to compare the ranks by."
               : "No NCCL kernel ran at the same time as its like on the other ranks, so no collective is matched.";
}

std::string stragglerSentence(const JobTimes& job) {
    if (job.collectives.empty()) {
        return whyNoCollectives(job);
    }
    if (!job.straggler) {
        return "No rank is a straggler: none comes last by more than the clocks can tell.";
    }
    const RankTimes& rank = *std::ranges::find(job.ranks, *job.straggler, &RankTimes::rank);
    return fmt::format("Rank {} is the straggler: it came last to {} of {}, and kept all the others waiting for {}.",
                       rank.rank, rank.cameLast, counted(job.collectives.size(), "collective"),
                       formatTime(rank.delayed));
}

} // namespace

ReportTable rankTable(const JobTimes& job) {
    ReportTable table{.summary = stragglerSentence(job), .mainColumn = 4};
    const bool hasOneClock =
        std::ranges::all_of(job.ranks, [](const RankTimes& rank) { return rank.clockUncertainty == Nanoseconds{}; });
    const auto ifMatched = [&](const Cell& cell) { return job.collectives.empty() ? Cell() : cell; };
    for (const RankTimes& rank : job.ranks) {
        table.add(
            {{"Rank", "rank", Identifier{rank.rank}},
             {"Host", "host", rank.host.empty() ? Cell() : Cell(rank.host)},
             {"Compute", "compute_us", rank.compute, "The time in which a kernel other than NCCL's ran."},
             {"Communication", "communication_us", rank.communication,
              "The time in which one of NCCL's kernels ran, waiting included."},
             {"Exposed", "exposed_communication_us", rank.exposed, "The communication that no compute hides."},
             {"Came last", "came_last", ifMatched(rank.cameLast), "The collectives that it was the last to begin."},
             {"Waited", "waited_us", ifMatched(rank.waited), "In collectives, for the last rank to begin."},
             {"Held up all", "delayed_us", ifMatched(rank.delayed),
              "The time in which every other rank waited for this one."},
             {hasOneClock ? "" : "Clock ±", "clock_uncertainty_us", rank.clockUncertainty,
              "How far its times may be off from those of the first rank."}});
    }
    return table;
}

ReportTable collectiveTable(const Trace& trace, const JobTimes& job, std::size_t maxRows) {
    if (job.collectives.empty()) {
        return {whyNoCollectives(job)};
    }
    ReportTable table{.summary =
                          fmt::format("{} matched across the ranks.", counted(job.collectives.size(), "collective")),
                      .mainColumn = 8};
    if (job.unmatched != 0) {
        table.summary +=
            fmt::format(" Left out, for want of a partner on every rank: {}.", counted(job.unmatched, "NCCL kernel"));
    }
    if (job.collectives.size() > maxRows) {
        table.summary += fmt::format(" These are the {} with the longest waits.", maxRows);
    }
    std::vector<Collective> longest = job.collectives;
    std::ranges::stable_sort(longest, std::greater(), &Collective::longestWait);
    longest.resize(std::min(longest.size(), maxRows));
    for (const Collective& collective : longest) {
        const GpuSpan& span = trace[collective.last];
        const ObservedGraph* graph =
            span.launch && trace[span.launch].graph ? &trace[trace[span.launch].graph] : nullptr;
        table.add({{"Collective", "name", trace[trace[span.work].name].brief},
                   {"Graph", "graph", graph != nullptr ? Cell(graph->topology.graph().name.text) : Cell(),
                    "On the rank that came last."},
                   {"Node", "node",
                    graph != nullptr && span.node ? Cell(graph->topology.node(span.node.index).name.text) : Cell()},
                   {"Start", "start_us", collective.whole.start, "When the first rank began."},
                   {"", "ranks", std::uint64_t{collective.ranks}},
                   {"Last rank", "last_rank", Identifier{collective.lastRank}, "The rank that began last."},
                   {"Transfer", "transfer_us", collective.transfer, "From the last rank's start to the last end."},
                   {"Mean wait", "mean_wait_us", collective.meanWait, "Of the other ranks, for the last to begin."},
                   {"Longest wait", "longest_wait_us", collective.longestWait, "Of the rank that began first."}},
                  collective.last);
    }
    return table;
}

} // namespace heddle
