#include "ui/session/Session.h"

namespace heddle::ui {

std::shared_ptr<const RunAnalysis> Session::analysisOf(const RunPointer& run) {
    return run ? std::make_shared<const RunAnalysis>(analyse(*run)) : nullptr;
}

void Session::showRun(RunPointer run, bool live) {
    m_run = std::move(run);
    m_analysis = analysisOf(m_run);
    m_runIsLive = live;
    m_topologyAtRun = m_topology;
    refreshStaleness();
    emit runChanged();
}

void Session::setBaseline(RunPointer run) {
    m_baseline = std::move(run);
    m_baselineAnalysis = m_baseline == m_run ? m_analysis : analysisOf(m_baseline);
    emit runChanged();
}

void Session::refreshStaleness() {
    m_runIsStale =
        m_run && (!sameBuffers(m_run->document, m_document) ||
                  planUpdate({m_run->document, m_run->topology}, {m_document, *m_topology}).route != Route::None);
}

std::optional<NodeIndex> Session::indexInRun(const Run& run, NodeId node) const {
    const Node* now = m_topology->find(node);
    if (now == nullptr) {
        return std::nullopt;
    }
    if (const auto index = run.topology.indexOf(now->name)) {
        return index;
    }
    const Node* then = m_topologyAtRun->find(node);
    const bool renamed = then != nullptr && then->kind() == now->kind() && !m_topology->indexOf(then->name);
    return renamed ? run.topology.indexOf(then->name) : std::nullopt;
}

NodeId Session::nodeOfRun(const Run& run, NodeIndex index) const {
    const NodeName& name = run.topology.node(index).name;
    if (const auto now = m_topology->indexOf(name)) {
        return m_topology->node(*now).id;
    }
    const auto then = m_topologyAtRun->indexOf(name);
    const NodeId id = then ? m_topologyAtRun->node(*then).id : NodeId{};
    return indexInRun(run, id) == index ? id : NodeId{};
}

} // namespace heddle::ui
