#pragma once

#include "ui/model/Session.h"
#include "ui/timeline/DrawList.h"
#include "ui/timeline/Ruler.h"

#include <QAbstractScrollArea>

namespace heddle::ui {

class ColourBar;

/// Rows under a time axis, over their legend. It scrolls up and down; time is zoomed and panned; a drag measures. A
/// frame costs what its pixels do, and while hidden it does no work.
class TimelineView : public QAbstractScrollArea {
    Q_OBJECT

public:
    /// The session's launch and its baseline, or the whole trace.
    enum class Shows : std::uint8_t { Launch, Program };
    /// The room left of the spans and above them.
    static QSize corner();

    TimelineView(Session& session, Shows shows, QWidget* parent = nullptr);

    const Timeline& timeline() const { return m_timeline; }
    const TimeScale& scale() const { return m_scale; }
    DrawList drawList() const;
    /// The range that was last dragged out.
    std::optional<TimeRange> measured() const { return m_ruler.range(); }

protected:
    bool event(QEvent* event) override;
    bool viewportEvent(QEvent* event) override;
    void showEvent(QShowEvent* /*event*/) override { follow(); }
    void resizeEvent(QResizeEvent* /*event*/) override { arrange(); }
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    /// What rows are made from. The whole program's need only the trace.
    struct Source {
        TracePointer trace;
        RunPointer run;
        RunPointer baseline;
        std::optional<std::size_t> launch;

        bool operator==(const Source&) const = default;
    };

    void follow();
    void adopt(Timeline timeline);
    void arrange();
    void highlight();
    void recolour();
    void revealMoment();
    /// Null unless the rows are those of the session's whole trace.
    const Track* program() const;
    QRectF spanArea() const;
    std::optional<Block> blockAt(QPointF point) const;
    void click(QPointF point, bool extends);

    Session& m_session;
    Shows m_shows;
    LatestJob m_job{this};
    Source m_source;
    Timeline m_timeline;
    ColourBar* m_colourBar;
    TimeScale m_scale;
    /// As the view last placed itself. It follows new launches until the user moves it from there.
    TimeScale m_placed;
    bool m_mustRevealSelection = false;
    Ruler m_ruler;
    /// Where a button went down, and where the pointer is.
    std::optional<QPointF> m_press;
    std::optional<QPointF> m_pointer;
};

} // namespace heddle::ui
