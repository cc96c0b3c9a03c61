#include "app/cli/Input.h"
#include "app/cli/Json.h"
#include "app/cli/Terminal.h"

#include <fmt/format.h>

namespace heddle::cli {
namespace {

Findings findingsOfAll(const Document& document) {
    Findings all;
    // Each graph repeats what is wrong with the source and the buffers that they all share.
    std::set<std::pair<int, std::string>> shared;
    const auto gather = [&](Findings findings) {
        for (ListedFinding& finding : findings) {
            if (!finding.nodes.empty() || shared.emplace(finding.line, finding.message).second) {
                all.push_back(std::move(finding));
            }
        }
    };
    for (const Graph& graph : document.graphs) {
        gather(findingsOf(document, graph));
    }
    for (const StreamProgram& program : document.streamPrograms) {
        gather(findingsOf(document, program, true));
    }
    std::ranges::stable_sort(all, {}, &ListedFinding::severity);
    return all;
}

template <class Describe>
std::string findingsText(const Findings& findings, Describe describeOne) {
    std::string text;
    for (const ListedFinding& finding : findings) {
        text += describeOne(finding);
    }
    std::vector<std::string> tally;
    for (const Severity severity : {Severity::Error, Severity::Warning, Severity::Note}) {
        if (const auto count = std::ranges::count(findings, severity, &ListedFinding::severity); count != 0) {
            tally.push_back(counted(count, spell(severity)));
        }
    }
    return findings.empty() ? "No findings." : fmt::format("{}{}.", text, fmt::join(tally, ", "));
}

std::string caveatOf(const Document& document) {
    const auto overlaps = [](const Graph& graph) {
        return std::ranges::any_of(graph.edges, isProgrammatic, &Edge::type);
    };
    return std::ranges::any_of(document.graphs, overlaps)
               ? "\nWhat a kernel touches before its wait on a programmatic edge is not checked."
               : "";
}

} // namespace

Exit checkCommand(const Input& input, Format format) {
    const FileContents contents = openWithWarning(input);
    Findings findings;
    std::string text;
    if (!hasCode(contents) && input.settings.empty()) {
        findings = findingsOf(*traceOf(contents));
        text = findingsText(findings, observedFindingText);
    } else {
        Document document = preparedDocument(contents, input);
        refreshFacts(document, input);
        findings = findingsOfAll(document);
        text = findingsText(findings, [&](const ListedFinding& finding) { return findingText(finding, input.file); }) +
               caveatOf(document);
    }
    printResult(format == Format::Json ? jsonOf(findings, warningsOf(contents)) : text);
    return hasErrors(findings) ? Exit::Failed : Exit::Fine;
}

} // namespace heddle::cli
