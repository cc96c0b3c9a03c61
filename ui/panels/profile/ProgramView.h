#pragma once

#include "ui/model/Session.h"
#include "ui/panels/profile/ProgramDrawList.h"
#include "ui/timeline/TimeView.h"

namespace heddle::ui {

class LatestJob;

/// A whole trace on one axis: for each process its launches, their nodes, other GPU work and its threads. A frame
/// costs what its pixels do. While hidden, it does no work.
class ProgramView : public TimeView {
    Q_OBJECT

public:
    explicit ProgramView(Session& session, QWidget* parent = nullptr);

    /// Whether the lanes are being made, on another thread.
    bool isBusy() const;
    const ProgramLanes& program() const { return m_program; }
    /// Those in view, in the viewport's coordinates.
    std::vector<ProgramBlock> blocksOfLane(std::size_t lane) const;

protected:
    double arrangeRowsIn(double room) override;
    void paintRows(QPainter& painter) override;
    bool isEmpty() const override { return m_program.lanes.empty(); }
    QString toolTipAt(QPointF point) const override;
    std::vector<Nanoseconds> marksNear(QPointF point) const override;
    std::optional<Range> blockAt(QPointF point) const override;
    void click(QPointF point, bool extends) override;
    void hover(std::optional<QPointF> point) override;
    void showEvent(QShowEvent* event) override;

private:
    struct Band {
        double top = 0;
        double height = 0;
    };

    void follow();
    void adopt(ProgramLanes program);
    void showLaunches();
    void revealLaunch();
    void revealMoment();
    bool isCurrent() const { return m_program.trace && m_program.trace == m_session.document.observed(); }
    QRectF rowOf(std::size_t lane) const;
    std::size_t firstLaneBelow(double y) const;
    std::vector<ProgramBlock> blocksBeside(QPointF point) const;
    std::optional<ProgramBlock> programBlockAt(QPointF point) const;
    /// In the graph on show.
    NodeId nodeOf(const ProgramBlock& block) const;
    void paintLane(QPainter& painter, std::size_t lane);
    void paintMoment(QPainter& painter) const;

    Session& m_session;
    LatestJob* m_job;
    ProgramLanes m_program;
    /// One for each lane, from the top of the scrolled area.
    std::vector<Band> m_bands;
    ProgramBlockPainter m_painter;
    std::optional<QPointF> m_hovered;
    /// Where the left and right sides were when the view was last placed for the user, who has not moved it if they
    /// are still there.
    std::optional<std::pair<Nanoseconds, Nanoseconds>> m_placed;
};

} // namespace heddle::ui
