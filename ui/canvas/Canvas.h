#pragma once

#include "ui/canvas/Gestures.h"
#include "ui/canvas/Navigator.h"
#include "ui/canvas/Picker.h"

namespace heddle::ui {

/// Turns the pointer and the keyboard into gestures on the scene. Points in this interface are the widget's.
class Canvas : public SceneView {
    Q_OBJECT

public:
    Canvas(Session& session, Runner& runner, QWidget* parent = nullptr);

    GraphEditor& editor() { return m_editor; }
    Navigator& navigator() { return m_navigator; }
    /// Where the pointer is in the scene, if it is over the canvas.
    std::optional<QPointF> pointerInScene() const;

    /// A drag from the palette. Outside the canvas these show and add nothing.
    void previewDrop(const Stencil& stencil, QPointF point);
    void drop(const Stencil& stencil, QPointF point);
    /// Beside the selected card, or else in the middle of the view.
    void addInView(const Stencil& stencil);

signals:
    /// The selection is already what was under the pointer.
    void menuRequested(QPoint point);
    /// The user asks for a new node at the point, of a kind that is still to be chosen.
    void nodeWanted(QPoint point, const heddle::ui::Joint& joint);

    /// The user has double-clicked a frame's title, which selects its nodes, or a comment, which selects that.
    void frameOpened();
    void commentOpened();

protected:
    bool event(QEvent* event) override;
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
    Stage stage() { return {m_session, m_scenes, m_editor, m_view, m_feedback}; }
    std::optional<Gesture> gestureFor(const QMouseEvent& event);
    /// For a comment or a frame's title.
    std::optional<Gesture> annotationGesture(QPointF point, bool extends);
    void endGesture();
    void hoverAt(QPointF point);

    Picker m_picker{m_session, *this};
    GraphEditor m_editor{m_session, m_placement, m_scenes};
    Navigator m_navigator{m_session.selection, *this};
    std::optional<Gesture> m_gesture;
    QPointF m_pressed;
    std::optional<QPointF> m_pointer;
    bool m_dragging = false;
    bool m_spaceHeld = false;
};

} // namespace heddle::ui
