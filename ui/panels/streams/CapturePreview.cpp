#include "ui/panels/streams/CapturePreview.h"

#include "ui/panels/streams/StepChip.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

#include <QMouseEvent>
#include <QPainter>

#include <algorithm>

namespace heddle::ui {
namespace {

constexpr int previewGap = 32;

class CapturePreview : public QWidget {
public:
    explicit CapturePreview(StreamsState& state) : m_state(state) {
        identify(this, "capturePreview", tr("Predicted graph"));
        connect(&state, &StreamsState::changed, this, &CapturePreview::arrange);
        arrange();
    }

private:
    void arrange() {
        m_topology = Topology(m_state.prediction().graph);
        m_boxes.clear();
        QRectF bounds;
        for (NodeIndex index = 0; index < m_topology.size(); ++index) {
            double left = spacing::margin;
            for (const auto& edge : m_topology.predecessors(index)) {
                left = std::max(left, m_boxes[edge.node].right() + previewGap);
            }
            const StreamStep& step = m_state.program().steps[m_state.stepOfNode(index)];
            bounds |= m_boxes.emplace_back(chipBox(step.call, left, step.stream));
        }
        setMinimumSize(qRound(bounds.right()) + spacing::margin, qRound(bounds.bottom()) + spacing::normal);
        setAccessibleDescription(
            qt(counted(m_topology.size(), "node") + " · " + counted(m_topology.graph().edges.size(), "edge")));
        update();
    }

    /// A long edge stays on its source's row if that is free, and otherwise runs between two rows.
    std::vector<QPointF> routeOf(NodeIndex source, NodeIndex target) const {
        const QPointF from(m_boxes[source].right(), m_boxes[source].center().y());
        const QPointF to(m_boxes[target].left(), m_boxes[target].center().y());
        if (to.x() - from.x() <= 2 * previewGap) {
            return {from, to};
        }
        const bool isBlocked = std::ranges::any_of(m_topology.successors(source), [&](const auto& edge) {
            return m_boxes[edge.node].center().y() == from.y() && m_boxes[edge.node].left() < to.x() - previewGap;
        });
        const double y = from.y() + (!isBlocked ? 0.0 : to.y() < from.y() ? -0.5 : 0.5) * laneHeight();
        return {from, {from.x() + previewGap, y}, {to.x() - previewGap, y}, to};
    }

    void paintEvent(QPaintEvent* event) override {
        QPainter painter(this);
        painter.fillRect(rect(), colours().canvas);
        painter.setRenderHint(QPainter::Antialiasing);
        paintPaneHeading(painter, tr("Predicted graph · %1").arg(accessibleDescription()));
        for (NodeIndex index = 0; index < m_topology.size(); ++index) {
            for (const auto& edge : m_topology.predecessors(index)) {
                paintArrow(painter, routeOf(edge.node, index),
                           isProgrammatic(edge.type) ? QPen(colours().pdl, 1.8, Qt::DotLine)
                                                     : QPen(colours().dim, 1.3));
            }
        }
        for (std::size_t node = 0; node < m_boxes.size(); ++node) {
            if (m_boxes[node].adjusted(-2, -2, 2, 2).intersects(event->rect())) {
                paintChip(painter, m_boxes[node], m_state, m_state.stepOfNode(node));
            }
        }
    }

    void mousePressEvent(QMouseEvent* event) override {
        std::optional<std::size_t> step;
        for (std::size_t node = 0; node < m_boxes.size(); ++node) {
            step = m_boxes[node].contains(event->position()) ? m_state.stepOfNode(node) : step;
        }
        m_state.select(step);
    }

    StreamsState& m_state;
    Topology m_topology;
    std::vector<QRectF> m_boxes;
};

} // namespace

QWidget* makeCapturePreview(StreamsState& state) {
    return new CapturePreview(state);
}

} // namespace heddle::ui
