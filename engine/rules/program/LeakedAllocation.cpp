#include "engine/rules/program/Evidence.h"

namespace heddle::diagnosis {
namespace {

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
