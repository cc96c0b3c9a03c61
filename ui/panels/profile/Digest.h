#pragma once

#include "engine/analysis/GraphList.h"
#include "engine/analysis/KernelTotals.h"
#include "ui/model/Session.h"

namespace heddle::ui {

class LatestJob;

/// The figures of the session's trace that several views show, worked out once, on another thread. The last ones
/// stay while those of a grown trace are on their way.
class Digest : public QObject {
    Q_OBJECT

public:
    struct Whole {
        /// What the references below are into. Null until the first figures of a file arrive.
        TracePointer trace;
        std::vector<ShapeGroup> groups;
        SpanTotals spans;
    };
    struct OfGraph {
        TracePointer trace;
        /// None for a trace without graphs, and then `totals` are of all its spans.
        Ref<ObservedGraph> graph;
        KernelTotals totals;
        /// The traced launches in order, each with its time on the GPU.
        std::vector<std::pair<Ref<ObservedLaunch>, Nanoseconds>> launches;
    };

    explicit Digest(Session& session, QObject* parent = nullptr);

    const Whole& whole() const { return m_whole; }
    const OfGraph& ofGraph() const { return m_graph; }
    /// Of the graph on show. Null while it is not known.
    const GraphSummary* summary() const;

signals:
    void changed();

private:
    void followTrace();
    void followGraph();

    Session& m_session;
    LatestJob* m_wholeJob;
    LatestJob* m_graphJob;
    Whole m_whole;
    OfGraph m_graph;
};

} // namespace heddle::ui
