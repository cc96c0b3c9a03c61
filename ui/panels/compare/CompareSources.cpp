#include "ui/panels/compare/CompareSources.h"

#include "engine/predict/Capture.h"
#include "ui/widgets/Text.h"

namespace heddle::ui {

std::vector<CompareSource> compareSources(const Session& session, const Runner& runner,
                                          const std::map<QString, Document>& files) {
    std::vector<CompareSource> sources;
    const auto add = [&](const QString& label, const Document& document, const Graph& graph) {
        sources.push_back({label, [&document, &graph] { return withOnly(document, graph); }});
    };
    const Document& document = session.document.get();
    if (const RunPointer& baseline = session.trace.baseline()) {
        add("Baseline", baseline->document, baseline->topology.graph());
    }
    if (const RunPointer& run = session.trace.run()) {
        add("Last run", run->document, run->topology.graph());
    }
    const std::size_t firstGraph = sources.size();
    for (const Graph& graph : document.graphs) {
        add("Graph " + qt(graph.name), document, graph);
    }
    // There is nothing to learn from the one on show against itself.
    const auto shown = sources.begin() + static_cast<std::ptrdiff_t>(firstGraph + session.document.graphIndex());
    std::rotate(shown, shown + 1, sources.end());
    add(shownGraphLabel, document, session.document.graph());
    for (const Executable& executable : runner.executables().all()) {
        sources.push_back({"Executable graph " + qt(executable.name),
                           [&executable] { return withOnly(executable.version, effectiveGraph(executable)); }});
    }
    for (const StreamProgram& program : document.streamPrograms) {
        sources.push_back({"Predicted capture of " + qt(program.name),
                           [&document, &program] { return withOnly(document, predictCapture(program).graph); }});
    }
    for (const auto& [name, file] : files) {
        for (const Graph& graph : file.graphs) {
            add(name + ": " + qt(graph.name), file, graph);
        }
    }
    return sources;
}

} // namespace heddle::ui
