#include "engine/rules/program/Evidence.h"

#include <algorithm>
#include <set>

namespace heddle::diagnosis {
namespace {

/// The executable's first launch that the driver refused while the allocation was still there.
Ref<ObservedLaunch> refusedRelaunchOf(const Evidence& evidence, const ObservedAllocation& allocation) {
    const Trace& trace = evidence.trace();
    const auto executable = trace[allocation.launch].executable;
    const auto& launches = evidence.launchesOf(executable);
    const auto next = std::ranges::upper_bound(launches, allocation.launch);
    const bool isRefused = !trace[executable].flags.autoFree && next != launches.end() &&
                           trace[*next].error == "CUDA_ERROR_INVALID_VALUE" &&
                           allocation.isLiveAt(timeOf(trace, trace[*next]));
    return isRefused ? *next : Ref<ObservedLaunch>{};
}

Finding leakFinding(const Evidence& evidence, const std::vector<const ObservedAllocation*>& leaks) {
    const Trace& trace = evidence.trace();
    const ObservedAllocation& first = *leaks.front();
    const ObservedLaunch& launch = trace[first.launch];
    Bytes total;
    for (const ObservedAllocation* leak : leaks) {
        total += leak->size;
    }
    // A program that still runs may yet free its latest results.
    const bool isFinal = evidence.seen().exited[first.process.index] || leaks.size() > 2;
    Finding finding{.rule = Rule::LeakedAllocation, .severity = isFinal ? Severity::Warning : Severity::Note};
    finding.message = fmt::format("{} of graph memory, {} in all, outlived {} and {} never freed. {} made the first.",
                                  counted(leaks.size(), "allocation"), formatBytes(total),
                                  leaks.size() == 1 ? "its executable graph" : "their executable graphs",
                                  leaks.size() == 1 ? "was" : "were", evidence.nameOf(launch.graph, first.node.index));
    finding.reason =
        "Destroying an executable graph frees nothing, a trim does not either, and auto-free acts only at the start of "
        "the next launch. Add a free node, or call cudaFree on what the last launch allocated.";
    finding.moments = {{"the first allocation", first.made},
                       {"its executable graph's end", *trace[launch.executable].destroyed}};
    if (leaks.size() > 1) {
        finding.moments.push_back({"the last allocation", leaks.back()->made});
    }
    return evidence.about(launch.graph, {first.node.index}, std::move(finding));
}

} // namespace

void checkRefusedRelaunches(const Evidence& evidence, FindingSink& report) {
    const Trace& trace = evidence.trace();
    std::set<std::pair<Ref<ObservedGraph>, Ref<Node>>> reported;
    for (const ObservedAllocation& allocation : evidence.seen().allocations) {
        const auto refused = allocation.launch ? refusedRelaunchOf(evidence, allocation) : Ref<ObservedLaunch>{};
        if (!refused || !reported.emplace(trace[refused].graph, allocation.node).second) {
            continue;
        }
        const auto graph = trace[refused].graph;
        const Moment moment = evidence.momentOf(refused);
        report.add(evidence.about(
            graph, {allocation.node.index},
            {.rule = Rule::UnfreedAllocation,
             .message =
                 fmt::format("{} allocates {} that nothing frees, so {} failed with \"invalid value\".",
                             evidence.nameOf(graph, allocation.node.index), formatBytes(allocation.size), moment.label),
             .reason = "The driver refuses to launch a graph whose last allocation is still there. Add a free node "
                       "after its last use, or free it with cudaFreeAsync between launches; or instantiate with "
                       "cudaGraphInstantiateFlagAutoFreeOnLaunch.",
             .moments = {moment, {"the allocation", allocation.made}}}));
    }
}

void checkLeaks(const Evidence& evidence, FindingSink& report) {
    const Trace& trace = evidence.trace();
    std::map<Ref<ObservedProcess>, std::vector<const ObservedAllocation*>> leaks;
    for (const ObservedAllocation& allocation : evidence.seen().allocations) {
        if (allocation.launch && !allocation.freed && trace[trace[allocation.launch].executable].destroyed) {
            leaks[allocation.process].push_back(&allocation);
        }
    }
    for (const auto& [process, allocations] : leaks) {
        report.add(leakFinding(evidence, allocations));
    }
}

} // namespace heddle::diagnosis
