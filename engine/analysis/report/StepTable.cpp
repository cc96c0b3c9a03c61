#include "engine/analysis/report/StepTable.h"

#include "engine/analysis/CompareRuns.h"
#include "engine/analysis/SourceTotals.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace heddle {
namespace {

Fraction shareOf(Nanoseconds part, Nanoseconds whole) {
    return {toMicroseconds(part) / toMicroseconds(std::max(whole, Nanoseconds(1)))};
}

std::string copiesIn(const StepWork& work) {
    return work.copyCount == 1 ? "1 copy" : fmt::format("{} copies", work.copyCount);
}

std::string lengthSentence(const Steps& steps) {
    std::string text = fmt::format("A step of {} takes {}, the median of {} after {} of warm-up",
                                   counted(steps.launchesInStep, "graph launch"), formatTime(steps.median.length()),
                                   steps.count, steps.warmUp);
    if (steps.interrupted != 0) {
        text += fmt::format(", and with {} interrupted and set aside", steps.interrupted);
    }
    if (steps.profiler() * 100 > steps.median.length()) {
        text += fmt::format(". {} {} of it is the profiler's, which leaves {}", steps.work ? "About" : "Up to",
                            formatTime(steps.profiler()), formatTime(steps.median.length() - steps.profiler()));
    }
    return text + '.';
}

/// The profiler's time is left out of the shares.
std::string workSentence(const Steps& steps, const StepWork& work) {
    const Nanoseconds own = steps.median.length() - steps.profiler();
    std::string text = fmt::format("The GPU works for {}, or {} of the program's own time.", formatTime(work.busy()),
                                   Cell(shareOf(work.busy(), own)).text());
    const auto longest = std::ranges::find_if_not(steps.host, isProfilers, &HostPart::cause);
    if (longest != steps.host.end() && longest->time * 10 > own) {
        text += longest->cause == queuedCause
                    ? fmt::format(" For {} it has yet to start a launch that was made.", formatTime(longest->time))
                    : fmt::format(" It idles for {} while the host is in {}.", formatTime(longest->time),
                                  causeName(longest->cause));
    }
    if (work.kernelCount + work.copyCount > 0) {
        text +=
            fmt::format(" The step has {} and {} outside graphs.", counted(work.kernelCount, "kernel"), copiesIn(work));
    }
    return steps.waitCount == 0 ? text
                                : text + fmt::format(" The host waits for the GPU {}, for {}.",
                                                     steps.waitCount == 1 ? "once" : counted(steps.waitCount, "time"),
                                                     formatTime(steps.waiting));
}

std::vector<std::string> sentencesOn(const Steps& steps) {
    return {lengthSentence(steps), steps.work ? workSentence(steps, *steps.work)
                                              : "Its launches were not traced, so the GPU's share is not known."};
}

} // namespace

ReportTable stepTable(const std::optional<Steps>& steps) {
    if (!steps) {
        return {"No sequence of graph launches repeats three times, so there is no step."};
    }
    ReportTable table{.summary = fmt::format("{}", fmt::join(sentencesOn(*steps), " ")), .mainColumn = 4};
    const auto add = [&](std::string_view side, const std::string& name, std::string_view key, Nanoseconds time) {
        if (time > Nanoseconds{}) {
            table.add({{"Part of the step", "", name},
                       {"", "name", key},
                       {"Whose", "of", side, "The GPU's work, or what kept the GPU idle."},
                       {"Share", "", shareOf(time, steps->median.length())},
                       {"Time", "time_us", time, "In the median step. Choose a row to see that step."}},
                      steps->median);
        }
    };
    if (const std::optional<StepWork>& work = steps->work) {
        add("GPU", "nodes of graphs", "nodes", work->nodes);
        add("GPU", "gaps between nodes", "gaps", work->gaps);
        add("GPU", counted(work->kernelCount, "kernel") + " outside graphs", "kernels", work->kernels);
        add("GPU", copiesIn(*work) + " outside graphs", "copies", work->copies);
    }
    for (const HostPart& part : steps->host) {
        add(isProfilers(part.cause)     ? "profiler"
            : part.cause == queuedCause ? "queue"
                                        : "host",
            causeName(part.cause), part.cause, part.time);
    }
    return table;
}

std::optional<BaselineDifference> stepDifference(const std::optional<Steps>& before,
                                                 const std::optional<Steps>& after) {
    return before && after ? differenceOf(before->withoutProfiler, after->withoutProfiler) : std::nullopt;
}

std::string stepSentence(const BaselineDifference& difference) {
    return fmt::format("Without the profiler's time, a step took {} before. Now: {}.", formatTime(difference.baseline),
                       describe(difference));
}

std::vector<std::string> headlinesOf(const Report& report) {
    std::vector<std::string> sentences = report.steps ? sentencesOn(*report.steps) : std::vector<std::string>();
    if (!report.times || report.kernels.rows.empty()) {
        return sentences;
    }
    const KernelTotal& top = report.kernels.rows.front();
    sentences.push_back(fmt::format("A launch of \"{}\" takes {}, and {} of its time goes to {}.",
                                    report.run->topology.graph().name.text, formatTime(report.times->spread.median),
                                    Cell(shareOf(top.added, report.kernels.added + report.kernels.gaps)).text(),
                                    top.name));
    const std::vector<SourceTotal> functions = totalsBySource(*report.run, report.analysis, SourceGrouping::Function);
    if (functions.size() > 1 && functions.front().frame) {
        sentences.push_back(fmt::format("Its costliest function is {}, with {} and {}.", functions.front().name,
                                        counted(functions.front().nodes.size(), "node"),
                                        formatTime(functions.front().added)));
    }
    if (report.times->interrupted != 0) {
        sentences.push_back(
            fmt::format("The GPU paused {} of its {}, as it does for another program, so no median counts them.",
                        report.times->interrupted, counted(report.times->traced, "traced launch")));
    }
    return sentences;
}

} // namespace heddle
