#include "app/cli/Findings.h"

#include "engine/capture/Capture.h"

#include <fmt/format.h>

namespace heddle::cli {

Findings findingsOf(const Document& document, const Graph& graph) {
    const Topology topology(graph);
    Findings findings;
    for (const Finding& finding : check(document, topology)) {
        std::vector<NodeName> nodes;
        nodes.reserve(finding.nodes.size());
        for (const NodeId id : finding.nodes) {
            nodes.push_back(topology.find(id)->name);
        }
        findings.push_back({std::string(spell(finding.rule)), finding.severity, graph.name, std::move(nodes),
                            finding.message, finding.reason, finding.fix ? finding.fix->label : "", finding.line,
                            preventsRun(finding), finding.file});
    }
    return findings;
}

Findings findingsOf(const Document& document, const StreamProgram& program, bool captured) {
    CapturePrediction prediction = predictCapture(program);
    prediction.graph.name = program.name;
    Findings findings;
    if (captured) {
        for (const CaptureProblem& problem : prediction.problems) {
            findings.push_back({.rule = "bad-capture",
                                .graph = program.name,
                                .message = problem.message,
                                .reason = problem.reason,
                                .preventsRun = true});
        }
    }
    std::ranges::move(findingsOf(document, prediction.graph), std::back_inserter(findings));
    return findings;
}

bool hasErrors(const Findings& findings) {
    return std::ranges::count(findings, Severity::Error, &ListedFinding::severity) != 0;
}

std::string findingText(const ListedFinding& finding, const std::string& file) {
    // The message of a compile error says where it is.
    const std::string graph = finding.line != 0 && finding.nodes.empty() ? "" : finding.graph.text + ": ";
    std::string text =
        fmt::format("{}: {}{}: {} [{}]\n", file, graph, spell(finding.severity), finding.message, finding.rule);
    if (!finding.reason.empty()) {
        text += fmt::format("    {}\n", finding.reason);
    }
    if (!finding.fix.empty()) {
        text += fmt::format("    Fix: {}\n", finding.fix);
    }
    return text;
}

} // namespace heddle::cli
