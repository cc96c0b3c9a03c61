#pragma once

#include "ui/canvas/CrowdPainter.h"
#include "ui/canvas/Feedback.h"
#include "ui/canvas/FoldPainter.h"
#include "ui/canvas/Minimap.h"

#include <QTimer>
#include <QWidget>

namespace heddle::ui {

/// Lays out one scope of the session's graph, frames it and paints it. It takes no input.
class SceneView : public QWidget {
    Q_OBJECT

public:
    SceneView(Session& session, Runner& runner, QWidget* parent);

    Marks& marks() { return m_marks; }
    Folds& folds() { return m_folds; }
    const Scene& scene() const { return m_scenes.of(m_session.selection.scope()); }
    const Viewport& view() const { return m_view; }
    const Feedback& feedback() const { return m_feedback; }
    bool isFolded() const { return m_folds.isFolded(); }
    /// Whether no layout is being worked out.
    bool isSettled() const { return !m_placement.isBusy() && !m_folds.isBusy(); }

    void tidy() { m_placement.tidy(); }
    /// Shows the whole scope, and keeps doing so until the user moves the view or a card.
    void fit();
    void zoom(double factor);
    /// Stops fitting the scope to the widget, since the user has moved the view or a card.
    void holdView() { m_framing = Framing::Manual; }
    /// These take a box in the scene. One that is drawn too small to read is not in view.
    bool isInView(const QRectF& box) const;
    void scrollTo(const QRectF& box);
    /// Moves the view no more than it must.
    void bringIntoView(const QRectF& box);

signals:
    void sceneChanged();

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

    Session& m_session;
    Folds m_folds{m_session};
    Placement m_placement{m_session, m_folds};
    Marks m_marks;
    mutable SceneCache m_scenes{m_session, m_placement};
    Viewport m_view;
    Feedback m_feedback;

private:
    enum class Framing : std::uint8_t { Manual, Readable, Whole };

    void rebuild();
    void recolour();
    /// A layout that is under way gets a moment to arrive, so that the picture it replaces is not painted first.
    void updateAfterLayout();
    void startScope();
    void frame();
    void paintHint(QPainter& painter) const;

    Framing m_framing = Framing::Readable;
    Minimap m_minimap;
    CrowdPainter m_crowd{m_session, m_marks};
    QTimer m_waitForLayout;
};

} // namespace heddle::ui
