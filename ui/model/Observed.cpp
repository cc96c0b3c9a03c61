#include "ui/model/Observed.h"

#include <QLocale>

#include <numeric>

namespace heddle::ui {

Ref<ObservedGraph> shownGraphOf(const Session& session) {
    const bool exists = session.trace.get() && session.document.graphIndex() < session.trace.get()->graphs.size();
    return exists ? Ref<ObservedGraph>{static_cast<std::uint32_t>(session.document.graphIndex())}
                  : Ref<ObservedGraph>{};
}

const ObservedGraph* observedGraphOf(const Session& session) {
    const Ref<ObservedGraph> graph = shownGraphOf(session);
    return graph ? &(*session.trace.get())[graph] : nullptr;
}

const WorkName* workNameOf(const Session& session, NodeIndex node) {
    const ObservedGraph* graph = observedGraphOf(session);
    const bool isNamed = graph != nullptr && node < graph->nodes.size() && graph->nodes[node].name;
    return isNamed ? &(*session.trace.get())[graph->nodes[node].name] : nullptr;
}

bool knowsEdges(const Session& session) {
    const ObservedGraph* graph = observedGraphOf(session);
    return graph == nullptr || graph->edges != EdgeKnowledge::None;
}

LaunchNumbers::LaunchNumbers(const Session& session) {
    if (const Ref<ObservedGraph> graph = shownGraphOf(session)) {
        const auto& launches = session.trace.get()->launches;
        for (std::size_t index = 0; index < launches.size(); ++index) {
            if (launches[index].graph == graph) {
                m_launches.push_back(index);
            }
        }
    } else if (session.trace.run()) {
        m_launches.resize(session.trace.run()->launches.size());
        std::iota(m_launches.begin(), m_launches.end(), 0);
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
