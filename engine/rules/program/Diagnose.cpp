#include "engine/rules/program/Diagnose.h"

#include "engine/rules/program/Evidence.h"

#include <fmt/ranges.h>

namespace heddle {
namespace diagnosis {
namespace {

void noteUnrecorded(const Evidence& evidence, FindingSink& report) {
    const Trace& trace = evidence.trace();
    const auto isForDevice = [](const ObservedExecutable& each) { return each.flags.deviceLaunch; };
    if (const auto first = std::ranges::find_if(trace.executables, isForDevice); first != trace.executables.end()) {
        report.add(evidence.about(
            first->graph, {},
            notChecked(
                fmt::format("Launches that kernels make on the GPU are not recorded, and {} can be launched that way.",
                            counted(std::ranges::count_if(trace.executables, isForDevice), "executable graph")),
                "The counts, times and findings cover only the launches that the host made.")));
    }
    for (std::uint32_t graph = 0; graph < trace.graphs.size(); ++graph) {
        std::vector<NodeIndex> updatable;
        for (NodeIndex node = 0; node < trace.graphs[graph].nodes.size() && updatable.size() < maxAlike; ++node) {
            if (trace.graphs[graph].nodes[node].isDeviceUpdatable) {
                updatable.push_back(node);
            }
        }
        if (!updatable.empty()) {
            report.add(evidence.about(
                {graph}, updatable,
                notChecked(fmt::format("{}{} can be updated on the GPU, so pointers were not checked there.",
                                       evidence.nameOf({graph}, updatable.front()),
                                       updatable.size() > 1 ? " and others" : ""),
                           "A kernel can change the arguments of a device-updatable node, and the recorder sees only "
                           "those that the host gave it.")));
        }
    }
    if (!evidence.seen().imports.empty()) {
        report.add(notChecked(
            fmt::format("The program imported memory with {}, which is not recorded.",
                        fmt::join(evidence.seen().imports, " and ")),
            "Its exporter owns it, by IPC or through another API. It is not counted as the importer's memory, "
            "and a free by the exporter is not seen."));
    }
}

void noteLimitsOfSource(const Evidence& evidence, unsigned held, FindingSink& report) {
    std::vector<std::string_view> names;
    std::ranges::transform(rulesNotChecked(held), std::back_inserter(names), [](Rule rule) { return spell(rule); });
    const Trace& trace = evidence.trace();
    if (!trace.observations) {
        report.add(notChecked(held == 0 ? "A trace has no edges, arguments or allocations, so no rule applies to it."
                              : trace.source == TraceSource::ChromeTrace
                                  ? "A trace has no edge types or arguments, so only its structure was checked."
                                  : "A dump has no edge types, arguments or calls, so only its structure was checked.",
                              fmt::format("`heddle record` sees all of these. These rules were not checked: {}.",
                                          fmt::join(names, ", "))));
        return;
    }
    std::size_t kernels = 0;
    std::size_t unknown = 0;
    for (const ObservedGraph& graph : trace.graphs) {
        for (NodeIndex node = 0; node < graph.topology.size(); ++node) {
            if (graph.topology.node(node).kind() == Kind::Kernel) {
                ++kernels;
                unknown += graph.nodes[node].argumentPointers ? 0 : 1;
            }
        }
    }
    if (unknown != 0) {
        report.add(notChecked(fmt::format("The pointers of {} were not checked.", counted(unknown, "kernel node")),
                              "The driver did not give their arguments, so their races and lifetimes are unknown."));
    }
    if (kernels != unknown) {
        const bool hasTensors = !evidence.seen().tensors.empty();
        report.add(notChecked(
            hasTensors ? "Pointers were checked only against PyTorch's tensors and what the driver allocated and freed."
                       : "Pointers were checked only against what the driver allocated and freed.",
            std::string(hasTensors
                            ? ""
                            : "No tensors were recorded, and a caching allocator hides its frees from the driver. ") +
                "Pointers that are stored in device memory are not seen, nor how far a kernel reaches from a pointer. "
                "So a "
                "kernel was checked for a race only at the addresses that it is given, and not checked for an "
                "unneeded-edge."));
    }
}

/// What the source holds of the graph, whatever the driver made of it.
unsigned knowledgeOf(const Trace& trace, const ObservedGraph& graph) {
    if (graph.edges == EdgeKnowledge::None) {
        return 0;
    }
    const bool hasSizes =
        !graph.topology.contains(Kind::Kernel) ||
        std::ranges::any_of(graph.nodes, [](const NodeDetails& node) { return node.launchSize.has_value(); });
    return NeedsEdges | NeedsOrder | (graph.edges == EdgeKnowledge::EndsAndTypes ? NeedsEdgeTypes : 0) |
           (hasSizes ? NeedsLaunchSizes : 0) | (trace.observations ? NeedsAllocations | NeedsFlags : 0);
}

/// The graphs that the driver refused to instantiate for good, each with the first attempt.
std::map<Ref<ObservedGraph>, const FailedInstantiation*> refusedGraphs(const Evidence& evidence) {
    std::map<Ref<ObservedGraph>, const FailedInstantiation*> refused;
    for (const FailedInstantiation& failed : evidence.seen().failedInstantiations) {
        if (!isFault(failed.call) && !evidence.isInstantiatedAfter(failed.graph, failed.call.time)) {
            refused.try_emplace(failed.graph, &failed);
        }
    }
    return refused;
}

/// Heddle cannot edit the program, so a fix for a missing edge becomes advice.
void replaceFixByAdvice(Finding& finding) {
    finding.otherFix.reset();
    if (const auto fix = std::exchange(finding.fix, {});
        fix && (finding.rule == Rule::UseAfterFree || finding.rule == Rule::UseBeforeAlloc)) {
        finding.message += fmt::format(" {}.", fix->label);
    }
}

} // namespace
} // namespace diagnosis

std::vector<Finding> check(const Trace& trace) {
    using namespace diagnosis;
    const Evidence evidence(trace);
    const auto refused = refusedGraphs(evidence);
    FindingSink report;
    if (trace.observations) {
        checkProgram(evidence, report);
    }
    unsigned heldOfAny = 0;
    for (std::uint32_t index = 0; index < trace.graphs.size(); ++index) {
        const FailedInstantiation* refusal = refused.contains({index}) ? refused.at({index}) : nullptr;
        const bool mayBeIllegal = trace.observations ? refusal != nullptr : trace.launches.empty();
        const unsigned held = knowledgeOf(trace, trace.graphs[index]);
        const std::size_t earlier = report.findings().size();
        heldOfAny |= held != 0 ? held | NeedsOpenVerdict : 0;
        checkGraph(Subject(evidence, {index}, refusal != nullptr ? refusal->flags : InstantiateFlags{}),
                   mayBeIllegal ? held | NeedsOpenVerdict : held, report);
        for (Finding& finding : report.findings().subspan(earlier)) {
            replaceFixByAdvice(finding);
            if (refusal != nullptr && finding.moments.empty()) {
                finding.moments.push_back({refusal->call.call, refusal->call.time});
            }
            finding = evidence.about({index}, {}, std::move(finding));
        }
    }
    noteUnrecorded(evidence, report);
    noteLimitsOfSource(evidence, heldOfAny, report);
    return report.take();
}

} // namespace heddle
