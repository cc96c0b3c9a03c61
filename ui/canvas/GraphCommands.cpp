#include "ui/canvas/GraphCommands.h"

#include "engine/base/Error.h"
#include "engine/model/Edits.h"
#include "ui/widgets/Text.h"

namespace heddle::ui {

void addGraph(DocumentState& state) {
    state.edit("Add a graph", [](Document& document, Graph&) {
        const auto isTaken = [&](const std::string& name) { return document.find(GraphName(name)) != nullptr; };
        document.graphs.push_back({.name = GraphName(uniqueName("graph", isTaken))});
    });
    state.showGraph(state.get().graphs.size() - 1);
}

void cloneShownGraph(DocumentState& state) {
    state.edit("Clone the graph", [&](Document& document, Graph&) { cloneGraph(document, state.graphIndex()); });
    state.showGraph(state.get().graphs.size() - 1);
}

void renameShownGraph(DocumentState& state, const QString& name) {
    state.edit("Rename the graph", [wanted = GraphName(utf8(name.trimmed()))](Document& document, Graph& graph) {
        if (wanted.text.empty()) {
            throw Error("A graph needs a name.");
        }
        if (wanted != graph.name && document.find(wanted) != nullptr) {
            throw Error(fmt::format("Another graph is already called {}.", wanted.text));
        }
        graph.name = wanted;
    });
}

void removeShownGraph(DocumentState& state) {
    state.edit("Delete the graph", [&](Document& document, Graph&) {
        document.graphs.erase(document.graphs.begin() + static_cast<std::ptrdiff_t>(state.graphIndex()));
    });
}

} // namespace heddle::ui
