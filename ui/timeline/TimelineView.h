#pragma once

#include "ui/timeline/DrawList.h"

#include <QAbstractScrollArea>

namespace heddle::ui {

/// One launch and the baseline's on one axis. It scrolls up and down; time is zoomed and panned.
class TimelineView : public QAbstractScrollArea {
    Q_OBJECT

public:
    /// The room left of the spans and above them.
    static constexpr QSize corner{150, 30};

    explicit TimelineView(Session& session, QWidget* parent = nullptr);

    /// Nothing means the median launch.
    void showLaunch(std::optional<std::size_t> launch);
    const Timeline& timeline() const { return m_timeline; }
    const TimeScale& scale() const { return m_scale; }
    DrawList drawList() const;
    /// The length of the range that was last dragged out.
    std::optional<Nanoseconds> measured() const;

protected:
    bool event(QEvent* event) override;
    bool viewportEvent(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    struct Range {
        Nanoseconds from{};
        Nanoseconds to{};
    };

    QRectF spanArea() const;
    void arrange();
    void highlight();
    void revealSelection();
    void click(QPointF point, bool extends);
    NodeId nodeOf(std::size_t track, std::size_t span) const;
    NodeId nodeAt(QPointF point) const;
    QString toolTipAt(QPointF point) const;
    Nanoseconds snappedTime(QPointF point) const;

    Session& m_session;
    Timeline m_timeline;
    TimeScale m_scale;
    std::optional<Range> m_measured;
    /// Where a button went down, and where the pointer is.
    std::optional<QPointF> m_press;
    std::optional<QPointF> m_pointer;
    bool m_dragging = false;
};

} // namespace heddle::ui
