#include "engine/rules/program/Diagnose.h"

#include "engine/rules/program/Evidence.h"

#include <fmt/ranges.h>

namespace heddle {
namespace diagnosis {
namespace {

void addUnchecked(FindingSink& report, std::string message, std::string reason) {
    report.add({.rule = Rule::NotChecked,
                .severity = Severity::Note,
                .message = std::move(message),
                .reason = std::move(reason)});
}

void noteUnrecorded(const Evidence& evidence, FindingSink& report) {
    const Trace& trace = evidence.trace();
    const auto note = [&](Ref<ObservedGraph> graph, const std::vector<NodeIndex>& nodes, std::string message,
                          std::string reason) {
        report.add(evidence.about(graph, nodes,
                                  {.rule = Rule::NotChecked,
                                   .severity = Severity::Note,
                                   .message = std::move(message),
                                   .reason = std::move(reason)}));
    };
    const auto isForDevice = [](const ObservedExecutable& each) { return each.flags.deviceLaunch; };
    if (const auto first = std::ranges::find_if(trace.executables, isForDevice); first != trace.executables.end()) {
        note(first->graph, {},
             fmt::format("Launches that kernels make on the GPU are not recorded, and {} can be launched that way.",
                         counted(std::ranges::count_if(trace.executables, isForDevice), "executable graph")),
             "The counts, times and findings cover only the launches that the host made.");
    }
    for (std::uint32_t graph = 0; graph < trace.graphs.size(); ++graph) {
        std::vector<NodeIndex> updatable;
        for (NodeIndex node = 0; node < trace.graphs[graph].nodes.size() && updatable.size() < maxAlike; ++node) {
            if (trace.graphs[graph].nodes[node].isDeviceUpdatable) {
                updatable.push_back(node);
            }
        }
        if (!updatable.empty()) {
            note({graph}, updatable,
                 fmt::format("{}{} can be updated on the GPU, so pointers were not checked there.",
                             evidence.nameOf({graph}, updatable.front()), updatable.size() > 1 ? " and others" : ""),
                 "A kernel can change the arguments of a device-updatable node, and the recorder sees only those that "
                 "the host gave it.");
        }
    }
    if (!evidence.seen().imports.empty()) {
        addUnchecked(report,
                     fmt::format("The program imported memory with {}, which is not recorded.",
                                 fmt::join(evidence.seen().imports, " and ")),
                     "Its exporter owns it, by IPC or through another API. It is not counted as the importer's memory, "
                     "and a free by the exporter is not seen.");
    }
}

void noteLimitsOfSource(const Evidence& evidence, unsigned held, FindingSink& report) {
    std::vector<std::string_view> names;
    std::ranges::transform(rulesNotChecked(held), std::back_inserter(names), [](Rule rule) { return spell(rule); });
    const std::string skipped = fmt::format(" These rules were not checked: {}.", fmt::join(names, ", "));
    const Trace& trace = evidence.trace();
    if (!trace.observations) {
        addUnchecked(report,
                     trace.source == TraceSource::ChromeTrace
                         ? "A trace has no edges, arguments or allocations, so no rule applies to it."
                         : "A dump has no edge types, arguments or calls, so only its structure was checked.",
                     "`heddle record` sees all of these." + skipped);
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
        addUnchecked(report, fmt::format("The pointers of {} were not checked.", counted(unknown, "kernel node")),
                     "The driver did not give their arguments." + (kernels == unknown ? skipped : ""));
    }
    if (kernels != unknown) {
        addUnchecked(report, "Pointers were checked only against what the driver allocated and freed.",
                     "A caching allocator such as PyTorch's hides its frees from the driver. Pointers that are stored "
                     "in device memory are not seen either, nor whether a kernel reads or writes." +
                         skipped);
    }
}

unsigned knowledgeOf(EdgeKnowledge edges) {
    constexpr unsigned ends = NeedsEdges | NeedsOrder;
    return edges == EdgeKnowledge::None ? 0 : edges == EdgeKnowledge::Ends ? ends : ends | NeedsEdgeTypes;
}

} // namespace
} // namespace diagnosis

std::vector<Finding> check(const Trace& trace) {
    using namespace diagnosis;
    const Evidence evidence(trace);
    FindingSink report;
    const BufferIndex buffers(trace.document);
    unsigned held = trace.observations ? knowledgeOf(EdgeKnowledge::EndsAndTypes) | NeedsHostCalls : 0;
    for (std::uint32_t index = 0; index < trace.graphs.size(); ++index) {
        const ObservedGraph& graph = trace.graphs[index];
        const std::size_t earlier = report.findings().size();
        held |= knowledgeOf(graph.edges);
        checkGraph(Subject(trace.document, buffers, graph.topology, &trace, &graph), knowledgeOf(graph.edges), report);
        for (Finding& finding : report.findings().subspan(earlier)) {
            // Heddle cannot edit the program, so a fix for a missing edge becomes advice.
            if (const auto fix = std::exchange(finding.fix, {});
                fix && (finding.rule == Rule::UseAfterFree || finding.rule == Rule::UseBeforeAlloc)) {
                finding.message += fmt::format(" {}.", fix->label);
            }
            finding = evidence.about({index}, {}, std::move(finding));
        }
    }
    checkProgram(evidence, held, report);
    noteUnrecorded(evidence, report);
    noteLimitsOfSource(evidence, held, report);
    return report.take();
}

} // namespace heddle
