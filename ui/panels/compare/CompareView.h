#pragma once

#include "ui/canvas/Viewport.h"
#include "ui/model/Session.h"
#include "ui/panels/compare/CompareResult.h"

#include <QWidget>

namespace heddle::ui {

QColor markColour(Mark mark);

/// Two graphs side by side, which zoom and pan together. Their nodes share the session's selection.
class CompareView : public QWidget {
    Q_OBJECT

public:
    explicit CompareView(Session& session, QWidget* parent = nullptr);

    void setResult(std::shared_ptr<const CompareResult> result);
    /// Pans to the cards of these names, and selects their nodes in the graph on show.
    void reveal(const std::vector<NodeName>& names);
    /// In the widget's coordinates. Empty if neither graph has the node.
    QRectF boxOf(const NodeName& name, Side side) const;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    QRectF paneOf(Side side) const;
    QPointF withinPane(QPointF point) const;
    const CompareResult::Card* cardNamed(const NodeName& name) const;
    const CompareResult::Card* cardAt(QPointF point) const;
    NodeId idOf(const CompareResult::Card* card) const;
    void frame();
    void paintSide(QPainter& painter, Side side) const;
    void paintLink(QPainter& painter, const CompareResult::Link& link, Side side,
                   std::span<const QRectF> obstacles) const;
    void paintCard(QPainter& painter, const CompareResult::Card& card, Side side) const;

    Session& m_session;
    std::shared_ptr<const CompareResult> m_result = std::make_shared<CompareResult>();
    /// Maps to a pane, from its top left corner.
    Viewport m_view;
    /// The old graph is above the new one, if that shows more of them.
    bool m_isStacked = false;
    bool m_movedByUser = false;
    QPointF m_dragged;
};

} // namespace heddle::ui
