#include "ui/model/RevealRow.h"

namespace heddle::ui {

void revealRow(Session& session, const RowSubject& subject) {
    const TracePointer trace = session.trace.get();
    const auto idOf = [&](NodeIndex node) {
        // A program's graph is on show before its run is ready.
        return session.trace.run() ? session.trace.nodeOfRun(*session.trace.run(), node)
                                   : session.document.topology().node(node).id;
    };
    const auto showMoment = [&](Nanoseconds moment) {
        session.trace.showMoment(moment);
        emit session.messages.panelRequested("program");
    };
    const auto showSpan = [&](Ref<GpuSpan> ref) {
        if (const GpuSpan& span = (*trace)[ref]; span.launch && span.node) {
            session.trace.selectLaunch(span.launch.index);
            session.selection.reveal({.nodes = {idOf(span.node.index)}});
        } else {
            showMoment(span.start);
        }
    };
    const auto showNodes = [&](const NodesOfRun& row) {
        Selection selection;
        std::ranges::transform(row.nodes, std::inserter(selection.nodes, selection.nodes.end()), idOf);
        session.selection.select(std::move(selection));
    };
    const auto showGraph = [&](Ref<ObservedGraph> graph) {
        if (session.document.isReadOnly()) {
            session.document.showGraph(graph.index);
        } else {
            session.trace.showRun(runOf(trace, graph), session.trace.runIsLive());
        }
    };
    std::visit(
        Overloaded{[](std::monostate) {}, [&](NodeOfRun row) { session.selection.reveal({.nodes = {idOf(row.node)}}); },
                   [&](EdgeOfRun row) { session.selection.reveal({.edge = EdgeEnds{idOf(row.from), idOf(row.to)}}); },
                   [&](TimeRange range) { showMoment(range.start + range.length() / 2); }, showNodes, showSpan,
                   showGraph},
        subject);
}

} // namespace heddle::ui
