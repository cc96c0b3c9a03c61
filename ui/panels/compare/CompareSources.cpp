#include "ui/panels/compare/CompareSources.h"

#include "engine/predict/Capture.h"
#include "engine/predict/Disabling.h"
#include "ui/widgets/Text.h"

namespace heddle::ui {
namespace {

CompareSide sideOfRun(const RunPointer& run) {
    Document document = run->trace->hasCode() ? run->document : Document();
    for (Graph& graph : document.graphs) {
        graph = withDisabled(std::move(graph), {run->started.disabled.begin(), run->started.disabled.end()});
    }
    return {std::move(document), traceOf(run), run->graph};
}

/// A designed graph has the times of `run`, if that is a run of it. `trace` and `run` may be null.
CompareSide sideOfGraph(const Document& document, std::size_t index, const TracePointer& trace, const RunPointer& run) {
    if (trace && !trace->hasCode() && index < trace->graphs.size()) {
        return {{}, trace, {static_cast<std::uint32_t>(index)}};
    }
    CompareSide side =
        run && run->topology.graph().name == document.graphs[index].name ? sideOfRun(run) : CompareSide();
    side.document = withOnly(document, document.graphs[index]);
    return side;
}

} // namespace

std::vector<CompareSource> compareSources(const Session& session, const Runner& runner,
                                          const std::map<QString, FileContents>& files) {
    std::vector<CompareSource> sources;
    const Document& document = session.document.get();
    const auto addRun = [&](const QString& label, const RunPointer& run) {
        if (run) {
            sources.push_back({label, [run] { return sideOfRun(run); }});
        }
    };
    const auto addGraph = [&](const QString& label, std::size_t index) {
        sources.push_back({label, [&session, &document, index] {
                               return sideOfGraph(document, index, session.trace.get(),
                                                  session.trace.runIsStale() ? nullptr : session.trace.run());
                           }});
    };
    addRun("Baseline", session.trace.baseline());
    if (!session.document.isReadOnly()) {
        addRun("Last run", session.trace.run());
    }
    // There is nothing to learn from the graph on show against itself, so it comes after the others.
    const std::size_t shown = session.document.graphIndex();
    const QString prefix = session.document.isReadOnly() ? "" : "Graph ";
    for (std::size_t index = 0; index < document.graphs.size(); ++index) {
        if (index != shown) {
            addGraph(prefix + qt(document.graphs[index].name), index);
        }
    }
    addGraph(prefix + qt(document.graphs[shown].name), shown);
    addGraph(shownGraphLabel, shown);
    for (const Executable& executable : runner.executables().all()) {
        sources.push_back({"Executable graph " + qt(executable.name), [&executable] {
                               return CompareSide{withOnly(
                                   executable.version, withDisabled(effectiveGraph(executable), executable.disabled))};
                           }});
    }
    for (const StreamProgram& program : document.streamPrograms) {
        sources.push_back({"Predicted capture of " + qt(program.name), [&document, &program] {
                               return CompareSide{withOnly(document, predictCapture(program).graph)};
                           }});
    }
    for (const auto& [name, file] : files) {
        for (std::size_t index = 0; index < documentOf(file).graphs.size(); ++index) {
            sources.push_back({name + ": " + qt(documentOf(file).graphs[index].name), [&file = file, index] {
                                   const TracePointer trace = traceOf(file);
                                   return sideOfGraph(documentOf(file), index, trace,
                                                      trace ? latestRun(trace) : nullptr);
                               }});
        }
    }
    return sources;
}

} // namespace heddle::ui
