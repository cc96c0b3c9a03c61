#include "ui/panels/profile/Digest.h"

#include "ui/model/LatestJob.h"
#include "ui/model/Observed.h"

namespace heddle::ui {
namespace {

Digest::OfGraph digestGraph(const TracePointer& trace, Ref<ObservedGraph> graph) {
    Digest::OfGraph digest{trace, graph, totalsByKernel(*trace, graph)};
    for (std::uint32_t index = 0; graph && index < trace->launches.size(); ++index) {
        const ObservedLaunch& launch = trace->launches[index];
        if (const auto extent = launch.graph == graph ? extentOf(*trace, launch) : std::nullopt) {
            digest.launches.emplace_back(Ref<ObservedLaunch>{index}, extent->length());
        }
    }
    return digest;
}

} // namespace

Digest::Digest(Session& session, QObject* parent)
    : QObject(parent), m_session(session), m_wholeJob(new LatestJob(this)), m_graphJob(new LatestJob(this)) {
    connect(&session.trace, &TraceState::loaded, this, &Digest::followTrace);
    connect(&session.document, &DocumentState::changed, this, &Digest::followGraph);
    connect(&session.document, &DocumentState::opened, this, [this] {
        m_whole = {};
        m_graph = {};
        emit changed();
    });
}

void Digest::followTrace() {
    if (!m_session.document.observed()) {
        m_wholeJob->cancel();
        return;
    }
    m_wholeJob->start(
        [trace = m_session.document.observed()] { return Whole{trace, graphsByShape(*trace), spanTotalsOf(*trace)}; },
        [this](Whole whole) {
            m_whole = std::move(whole);
            emit changed();
        });
}

void Digest::followGraph() {
    if (!m_session.document.observed()) {
        m_graphJob->cancel();
        return;
    }
    m_graphJob->start(
        [trace = m_session.document.observed(), graph = shownGraphOf(m_session)] { return digestGraph(trace, graph); },
        [this](OfGraph graph) {
            m_graph = std::move(graph);
            emit changed();
        });
}

const GraphSummary* Digest::summary() const {
    for (const ShapeGroup& group : m_whole.groups) {
        for (const GraphSummary& summary : group.graphs) {
            if ((*m_whole.trace)[summary.graph].topology.graph().name == m_session.document.graph().name) {
                return &summary;
            }
        }
    }
    return nullptr;
}

} // namespace heddle::ui
