#include "ui/model/Observed.h"

#include "engine/analysis/GraphList.h"

#include <QLocale>

#include <algorithm>

namespace heddle::ui {

const ObservedGraph* observedGraphOf(const Session& session) {
    const Ref<ObservedGraph> graph = session.trace.graph();
    return graph && session.document.isReadOnly() ? &(*session.trace.get())[graph] : nullptr;
}

DescribedGraph describedGraphOf(const Session& session) {
    const TracePointer& saved = session.document.described();
    return saved ? DescribedGraph{saved, &saved->graphs.front()}
                 : DescribedGraph{session.trace.get(), observedGraphOf(session)};
}

const WorkName* workNameOf(const Session& session, NodeIndex node) {
    const auto [trace, graph] = describedGraphOf(session);
    const bool isNamed = graph != nullptr && node < graph->nodes.size() && graph->nodes[node].name &&
                         (session.document.isReadOnly() || graph->topology.node(node).saved);
    return isNamed ? &(*trace)[graph->nodes[node].name] : nullptr;
}

QString codeTitle(const Session& session, NodeIndex node) {
    const auto [trace, graph] = describedGraphOf(session);
    return graph != nullptr ? QString::fromStdString(codeNameOf(*trace, *graph, node)) : QString();
}

bool knowsEdges(const Session& session) {
    const ObservedGraph* graph = observedGraphOf(session);
    return graph == nullptr || graph->edges != EdgeKnowledge::None;
}

LaunchNumbers::LaunchNumbers(const Session& session)
    : m_launches(launchesOf(*session.trace.get(), session.trace.graph())) {}

std::size_t LaunchNumbers::numberOf(std::size_t launch) const {
    return std::ranges::upper_bound(m_launches, launch, {}, &Ref<ObservedLaunch>::index) - m_launches.begin();
}

QString nodeTitle(const Session& session, NodeIndex node) {
    const WorkName* name = workNameOf(session, node);
    return QString::fromStdString(name != nullptr ? name->brief : session.document.topology().node(node).name.text);
}

QString grouped(std::uint64_t number) {
    return QLocale(QLocale::English).toString(static_cast<qulonglong>(number));
}

QString countOf(std::uint64_t number, std::string_view noun) {
    const QString plain = QString::fromStdString(counted(number, noun));
    return grouped(number) + plain.mid(plain.indexOf(' '));
}

} // namespace heddle::ui
