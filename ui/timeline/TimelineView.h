#pragma once

#include "ui/timeline/DrawList.h"
#include "ui/timeline/TimeView.h"

namespace heddle::ui {

/// The session's launch and the baseline's on one axis.
class TimelineView : public TimeView {
    Q_OBJECT

public:
    explicit TimelineView(Session& session, QWidget* parent = nullptr);

    const Timeline& timeline() const { return m_timeline; }
    DrawList drawList() const;

protected:
    double arrangeRowsIn(double room) override;
    void paintRows(QPainter& painter) override;
    bool isEmpty() const override { return m_timeline.tracks.empty(); }
    QString toolTipAt(QPointF point) const override;
    std::vector<Nanoseconds> marksNear(QPointF point) const override;
    std::optional<Range> blockAt(QPointF point) const override;
    void click(QPointF point, bool extends) override;
    void hover(std::optional<QPointF> point) override;

private:
    void follow();
    void highlight();
    void revealSelection();
    NodeId nodeOf(std::size_t track, std::size_t span) const;
    NodeId nodeAt(QPointF point) const;

    Session& m_session;
    Timeline m_timeline;
};

} // namespace heddle::ui
