#include "ui/model/Observed.h"

#include <QLocale>

#include <numeric>

namespace heddle::ui {

Ref<ObservedGraph> shownGraphOf(const Session& session) {
    const bool exists =
        session.document.observed() && session.document.graphIndex() < session.document.observed()->graphs.size();
    return exists ? Ref<ObservedGraph>{static_cast<std::uint32_t>(session.document.graphIndex())}
                  : Ref<ObservedGraph>{};
}

const ObservedGraph* observedGraphOf(const Session& session) {
    const Ref<ObservedGraph> graph = shownGraphOf(session);
    return graph ? &(*session.document.observed())[graph] : nullptr;
}

const WorkName* workNameOf(const Session& session, NodeIndex node) {
    const ObservedGraph* graph = observedGraphOf(session);
    const bool isNamed = graph != nullptr && node < graph->nodes.size() && graph->nodes[node].name;
    return isNamed ? &(*session.document.observed())[graph->nodes[node].name] : nullptr;
}

bool knowsEdges(const Session& session) {
    const ObservedGraph* graph = observedGraphOf(session);
    return graph == nullptr || graph->edges != EdgeKnowledge::None;
}

LaunchNumbers::LaunchNumbers(const Session& session) {
    const auto& launches = session.trace.get()->launches;
    const Ref<ObservedGraph> graph = session.trace.graph();
    for (std::size_t index = 0; graph && index < launches.size(); ++index) {
        if (launches[index].graph == graph) {
            m_launches.push_back(index);
        }
    }
}

std::size_t LaunchNumbers::numberOf(std::size_t launch) const {
    return std::ranges::upper_bound(m_launches, launch) - m_launches.begin();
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
