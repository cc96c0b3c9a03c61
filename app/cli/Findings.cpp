#include "app/cli/Findings.h"

#include "app/cli/Terminal.h"
#include "engine/predict/Capture.h"
#include "engine/rules/program/Diagnose.h"

#include <fmt/format.h>

namespace heddle::cli {
namespace {

ListedFinding listed(const Finding& finding, const Topology& topology) {
    std::vector<NodeName> nodes;
    nodes.reserve(finding.nodes.size());
    for (const NodeId id : finding.nodes) {
        nodes.push_back(topology.find(id)->name);
    }
    return {std::string(spell(finding.rule)),
            finding.severity,
            topology.graph().name,
            std::move(nodes),
            finding.message,
            finding.reason,
            finding.fix ? finding.fix->label : "",
            finding.line,
            preventsRun(finding),
            finding.file,
            finding.moments,
            finding.otherFix ? finding.otherFix->label : "",
            finding.dismissal};
}

} // namespace

Findings findingsOf(const Document& document, const Graph& graph) {
    const Topology topology(graph);
    Findings findings;
    for (const Finding& finding : check(document, topology)) {
        findings.push_back(listed(finding, topology));
    }
    return findings;
}

Findings findingsOf(const Trace& trace) {
    const Topology none(Graph{.name = {}});
    Findings findings;
    for (const Finding& finding : check(trace)) {
        findings.push_back(listed(finding, finding.graphIndex ? trace.graphs[*finding.graphIndex].topology : none));
    }
    return findings;
}

Findings findingsOf(const Document& document, const StreamProgram& program, bool captured) {
    CapturePrediction prediction = predictCapture(program);
    prediction.graph.name = program.name;
    Findings findings;
    if (captured) {
        for (const CaptureProblem& problem : prediction.problems) {
            findings.push_back({.rule = std::string(spell(Rule::BadCapture)),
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
        oneLine(fmt::format("{}: {}{}: {} [{}]", file, graph, spell(finding.severity), finding.message, finding.rule)) +
        '\n';
    if (!finding.reason.empty()) {
        text += fmt::format("    {}\n", oneLine(finding.reason));
    }
    if (!finding.fix.empty()) {
        text += fmt::format("    Fix: {}\n", oneLine(finding.fix));
    }
    if (!finding.otherFix.empty()) {
        text += fmt::format("    Or: {}\n", finding.otherFix);
    }
    return text;
}

std::string observedFindingText(const ListedFinding& finding) {
    std::vector<std::string> places;
    places.reserve(finding.moments.size() + 1);
    if (!finding.graph.text.empty()) {
        places.push_back(fmt::format("in \"{}\"", finding.graph.text));
    }
    for (const Moment& moment : finding.moments) {
        places.push_back(
            fmt::format("{} at {:.6f} s", moment.label, std::chrono::duration<double>(moment.time).count()));
    }
    return wrapped(fmt::format("{}: {} [{}]", spell(finding.severity), finding.message, finding.rule), 0, 2) +
           wrapped(finding.reason, 4, 4) +
           (places.empty() ? "" : wrapped(fmt::format("Where: {}", fmt::join(places, "; ")), 4, 4)) + '\n';
}

} // namespace heddle::cli
