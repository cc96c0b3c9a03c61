#pragma once

#include "engine/rules/Check.h"

namespace heddle {
struct Trace;
} // namespace heddle

namespace heddle::cli {

/// A finding that no longer needs its graph.
struct ListedFinding {
    std::string rule;
    Severity severity = Severity::Error;
    /// The graph or stream program.
    GraphName graph;
    std::vector<NodeName> nodes;
    std::string message;
    std::string reason;
    std::string fix;
    int line = 0;
    bool preventsRun = false;
    /// The linked file that `line` is in. Empty for the document's own source.
    std::string file;
    std::vector<Moment> moments;
    std::string otherFix;
    std::optional<std::string> dismissal;
};

using Findings = std::vector<ListedFinding>;

Findings findingsOf(const Document& document, const Graph& graph);
/// Those of the graph that the calls make, after what would go wrong in capturing them if they are `captured`.
Findings findingsOf(const Document& document, const StreamProgram& program, bool captured);
Findings findingsOf(const Trace& trace);
bool hasErrors(const Findings& findings);

/// As a compiler would print it.
std::string findingText(const ListedFinding& finding, const std::string& file);
/// The same with its moments, wrapped, for a finding in a trace.
std::string observedFindingText(const ListedFinding& finding);

} // namespace heddle::cli
