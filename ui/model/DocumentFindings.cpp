#include "ui/model/DocumentFindings.h"

#include "engine/predict/Capture.h"

#include <algorithm>
#include <ranges>

namespace heddle::ui {
namespace {

Finding findingOfCapture(const CaptureProblem& problem, std::size_t program) {
    Finding finding{.rule = Rule::BadCapture, .message = problem.message, .reason = problem.reason};
    finding.streamStep = {program, problem.step};
    if (problem.fix) {
        finding.fix =
            Fix{problem.fix->label, [program, apply = problem.fix->apply](Document& document, Graph& /*graph*/) {
                    apply(document.streamPrograms.at(program));
                }};
    }
    return finding;
}

/// The prediction has one node for each step that does work, in the steps' order.
std::size_t stepOfPredictedNode(const StreamProgram& program, const Graph& predicted, NodeId id) {
    auto earlier =
        std::ranges::find(predicted.nodes, id, [](const auto& node) { return node->id; }) - predicted.nodes.begin();
    return std::ranges::find_if(program.steps,
                                [&](const StreamStep& step) {
                                    return std::holds_alternative<StreamWork>(step.call) && earlier-- == 0;
                                }) -
           program.steps.begin();
}

void addProgramFindings(const Document& document, std::size_t index, std::vector<Finding>& findings) {
    const StreamProgram& program = document.streamPrograms[index];
    const CapturePrediction prediction = predictCapture(program);
    for (const CaptureProblem& problem : prediction.problems | std::views::take(maxAlike)) {
        findings.push_back(findingOfCapture(problem, index));
    }
    if (!prediction.problems.empty()) {
        return;
    }
    for (const Finding& found : check(document, Topology(prediction.graph))) {
        // The graph on show may be this very capture. The nodes and fixes are of a graph that the document lacks.
        if (found.severity != Severity::Note && !found.nodes.empty() &&
            std::ranges::count(findings, found.message, &Finding::message) == 0) {
            findings.push_back(
                {.rule = found.rule, .severity = found.severity, .message = found.message, .reason = found.reason});
            findings.back().streamStep = {index, stepOfPredictedNode(program, prediction.graph, found.nodes.front())};
        }
    }
}

} // namespace

std::vector<Finding> findingsOf(const Document& document, const Topology& topology) {
    std::vector<Finding> findings = check(document, topology);
    for (std::size_t program = 0; program < document.streamPrograms.size(); ++program) {
        addProgramFindings(document, program, findings);
    }
    std::ranges::stable_sort(findings, {}, &Finding::severity);
    return findings;
}

} // namespace heddle::ui
