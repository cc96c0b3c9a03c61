#pragma once

#include "ui/canvas/CrowdPainter.h"
#include "ui/canvas/FoldPainter.h"
#include "ui/canvas/Gestures.h"
#include "ui/canvas/Minimap.h"

#include <QTimer>
#include <QWidget>

class QHelpEvent;

namespace heddle::ui {

/// Shows one scope of the session's graph, and turns the pointer and the keyboard into gestures on it. Points and
/// rectangles in this interface are the widget's.
class Canvas : public QWidget {
    Q_OBJECT

public:
    Canvas(Session& session, Runner& runner, QWidget* parent = nullptr);

    GraphEditor& editor() { return m_editor; }
    Marks& marks() { return m_marks; }
    Folds& folds() { return m_folds; }
    const Scene& scene() const { return m_scenes.of(m_session.scope()); }
    const Viewport& view() const { return m_view; }
    const Feedback& feedback() const { return m_feedback; }
    bool isFolded() const { return m_folds.isFolded(); }
    /// Whether no layout is being worked out.
    bool isSettled() const { return !m_placement.isBusy() && !m_folds.isBusy(); }

    void tidy() { m_placement.tidy(); }
    /// Shows the whole scope, and keeps doing so until the user moves the view or a card.
    void fit();
    void zoom(double factor);
    /// Into the first body of the selected node, or opens or closes the selected fold.
    void enterSelection();
    /// Closes the fold around the selection, or else goes out to the scope around this one.
    void leaveScope();
    /// Null if the selection is not one whole fold.
    const SceneCard* selectedFold() const;
    /// The innermost open fold that holds the selection; with none, the last that is open.
    const SceneCard* frameAtSelection(bool withCopies) const;
    /// Turns that fold to another of its copies.
    void stepFold(FoldControl control);
    /// Where the pointer is in the scene, if it is over the canvas.
    std::optional<QPointF> pointerInScene() const;

    /// A drag from the palette. Outside the canvas these show and add nothing.
    void previewDrop(const Stencil& stencil, QPointF point);
    void drop(const Stencil& stencil, QPointF point);
    /// Beside the selected card, or else in the middle of the view.
    void addInView(const Stencil& stencil);

signals:
    void sceneChanged();
    /// The selection is already what was under the pointer.
    void menuRequested(QPoint point);
    /// The user asks for a new node at the point, of a kind that is still to be chosen.
    void nodeWanted(QPoint point, const heddle::ui::Joint& joint);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void keyReleaseEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    enum class Framing : std::uint8_t { Manual, Readable, Whole };

    Stage stage() { return {m_session, m_scenes, m_editor, m_view, m_feedback}; }
    void rebuild();
    /// A layout that is under way gets a moment to arrive, so that the picture it replaces is not painted first.
    void updateAfterLayout();
    void startScope();
    void frame();
    QRectF boxOfSelection() const;
    bool isSelectionInView() const;
    void scrollToSelection();
    /// Moves the view no more than it must.
    void bringIntoView(const QRectF& box);
    void paintHint(QPainter& painter) const;

    void followSelection();
    void reveal();
    /// Moves the view to what was asked for while that was still being laid out.
    void catchUp();
    void toggleFold(const SceneCard& card);
    void showCopy(const SceneCard& frame, std::uint32_t copy);
    void useControl(const SceneCard& card, FoldControl control);
    std::optional<FoldControl> controlAt(QPointF point) const;

    std::unique_ptr<Gesture> gestureFor(const QMouseEvent& event);
    void endGesture();
    void hoverAt(QPointF point);
    void showToolTip(const QHelpEvent& event);
    bool isOnMinimap(QPointF point) const;
    std::optional<Port> portAt(QPointF point) const;
    /// By its line or its label.
    const Wire* wireAt(QPointF point) const;

    Session& m_session;
    Folds m_folds;
    Placement m_placement;
    Marks m_marks;
    mutable SceneCache m_scenes;
    GraphEditor m_editor;
    Viewport m_view;
    Framing m_framing = Framing::Readable;
    Minimap m_minimap;
    CrowdPainter m_crowd;
    QTimer m_waitForLayout;
    std::optional<Stretch> m_opening;
    bool m_revealIsDue = false;
    Feedback m_feedback;
    std::unique_ptr<Gesture> m_gesture;
    QPointF m_pressed;
    std::optional<QPointF> m_pointer;
    bool m_dragging = false;
    bool m_spaceHeld = false;
};

} // namespace heddle::ui
