#pragma once

#include "engine/predict/JournalEntries.h"
#include "engine/predict/Plan.h"

#include <map>
#include <set>

namespace heddle {

/// An immutable version of a graph, plus changes that only this executable has.
struct Executable {
    ExecutableId id;
    std::string name;
    /// Source, buffers and one graph, as they were when the executable last took a graph.
    Document version;
    /// Whether each Run first takes the graph on show.
    bool followsEditor = true;
    std::map<NodeName, Operation> overrides;
    std::set<NodeName> disabled;

    const Graph& graph() const { return version.graphs.front(); }
};

/// The document with only this graph, and no stream programs.
Document withOnly(const Document& document, Graph graph);

/// Updates the executable from any graph. It keeps the overrides and disabled nodes that still apply.
void takeGraph(Executable& executable, const Document& document, const Graph& graph);

/// The graph with the overrides applied: what a launch runs.
Graph effectiveGraph(const Executable& executable);

/// Those that its graph disables, and those that it alone does.
std::set<NodeName> disabledIn(const Executable& executable);
/// The update from one state of an executable graph to another, with its overrides and disabled nodes.
Plan planUpdate(const Executable& before, const Executable& after);

/// Why the node cannot be given this operation, or be disabled, in the executable alone.
std::optional<std::string> whyNotOverride(const Executable& executable, const NodeName& node,
                                          const Operation& operation);
std::optional<std::string> whyNotDisable(const Executable& executable, const NodeName& node);

} // namespace heddle
