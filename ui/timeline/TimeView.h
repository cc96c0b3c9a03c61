#pragma once

#include "ui/timeline/TimeScale.h"

#include <QAbstractScrollArea>

#include <optional>

namespace heddle::ui {

/// Rows under a time axis, with the keys and gestures of every timeline. It scrolls up and down; time is zoomed and
/// panned; a drag measures.
class TimeView : public QAbstractScrollArea {
    Q_OBJECT

public:
    /// The room left of the spans and above them.
    static constexpr QSize corner{150, 30};

    explicit TimeView(QWidget* parent = nullptr);

    const TimeScale& scale() const { return m_scale; }
    /// The length of the range that was last dragged out.
    std::optional<Nanoseconds> measured() const;

protected:
    struct Range {
        Nanoseconds from{};
        Nanoseconds to{};
    };

    /// Places the rows for so much room, and returns their height.
    virtual double arrangeRowsIn(double room) = 0;
    /// The axis and the measurement are painted for it.
    virtual void paintRows(QPainter& painter) = 0;
    /// Then it has no axis.
    virtual bool isEmpty() const = 0;
    virtual QString toolTipAt(QPointF point) const = 0;
    /// The times that a measurement snaps to, in the row under the point.
    virtual std::vector<Nanoseconds> marksNear(QPointF point) const = 0;
    virtual std::optional<Range> blockAt(QPointF point) const = 0;
    virtual void click(QPointF point, bool extends) = 0;
    /// Nothing when the pointer has left.
    virtual void hover(std::optional<QPointF> point) = 0;

    TimeScale& editScale() { return m_scale; }
    QRectF spanArea() const;
    void arrange();
    void forgetMeasurement() { m_measured.reset(); }
    /// Pans, if none of the range is in view.
    void bringIntoView(Range range);
    /// The hints go along the bottom, where the rows leave room.
    void paintFootnoteIfRoom(QPainter& painter, const QString& caption) const;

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
    Nanoseconds snappedTime(QPointF point) const;

    TimeScale m_scale;
    double m_height = 0;
    std::optional<Range> m_measured;
    /// Where a button went down, and where the pointer is.
    std::optional<QPointF> m_press;
    std::optional<QPointF> m_pointer;
    bool m_dragging = false;
};

} // namespace heddle::ui
