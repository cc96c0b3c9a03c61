#pragma once

#include "engine/analysis/SourceTotals.h"
#include "ui/model/Session.h"

#include <QWidget>

namespace heddle::ui {

/// A flame graph that hangs from its outermost function. A click selects a box's nodes, and a double click zooms to it.
/// The arrow keys go from box to box, and Enter zooms.
class FlameView : public QWidget {
    Q_OBJECT

public:
    explicit FlameView(Session& session);

    /// The graph is of the run, whose nodes are those on show.
    void display(RunPointer run, FlameGraph flame);
    /// Of the widest box of that name. Empty if there is none.
    QRect boxOf(const QString& name) const;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    /// Time before that place in FlameGraph::nodes, or nodes if there are no times.
    double weightBefore(std::size_t place) const;
    QRectF rectOf(const FlameGraph::Box& box) const;
    const FlameGraph::Box* boxAt(QPointF point) const;
    QString toolTipOf(const FlameGraph::Box& box) const;

    void fitHeight();
    /// These two take null.
    void choose(const FlameGraph::Box* box);
    void toggleZoom(const FlameGraph::Box* box);

    Session& m_session;
    RunPointer m_run;
    FlameGraph m_flame;
    /// The box that was chosen last, or null.
    const FlameGraph::Box* m_chosen = nullptr;
    /// The range of FlameGraph::nodes that fills the width.
    std::size_t m_first = 0;
    std::size_t m_end = 0;
};

} // namespace heddle::ui
