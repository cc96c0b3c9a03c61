#pragma once

#include "ui/panels/streams/StreamsState.h"

#include <QWidget>

class QMenu;

namespace heddle::ui {

/// The steps on their streams, left to right in the order of the host's calls, with one spare lane below. A drag moves
/// a step; a click on a lane puts the caret there, and a double or right click adds a step. Arrows select, with Ctrl
/// they move, and Delete removes.
class StreamLanes : public QWidget {
    Q_OBJECT

public:
    explicit StreamLanes(StreamsState& state);

    QRect stepRect(std::size_t step) const { return m_boxes.at(step).toRect(); }

private:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

    void arrange();
    std::optional<std::size_t> stepAt(QPointF point) const;
    std::uint32_t laneAt(double y) const;
    /// How many steps, but for `without`, start before this.
    std::size_t placeAt(double x, std::optional<std::size_t> without = {}) const;
    QPointF dragShift() const { return m_dragTo.value_or(m_pressedAt) - m_pressedAt; }
    void paintEventLinks(QPainter& painter) const;
    void paintCaret(QPainter& painter) const;
    void offerSteps(QPoint point);

    StreamsState& m_state;
    std::vector<QRectF> m_boxes;
    std::uint32_t m_lanes = 2;
    QPointF m_pressedAt;
    std::optional<QPointF> m_dragTo;
};

/// Fills the menu with the calls that a stream takes. `add` gets the one that is chosen.
void addStepActions(QMenu& menu, const std::function<void(const StreamCall&)>& add);

} // namespace heddle::ui
