#pragma once

#include "ui/lessons/LessonPlayer.h"

#include <QPointer>
#include <QWidget>

class QPushButton;

namespace heddle::ui {

class Canvas;

/// Lies over the window, lets the mouse through, and rings the place where the lesson's task is done. With no GPU it
/// also covers an action's button with one that plays the recording.
class LessonPointer : public QWidget {
    Q_OBJECT

public:
    /// In the window's coordinates.
    struct Aim {
        QRect ring;
        /// An edge that is to be drawn, from port to port.
        QLine arrow;
        /// The place on an edge that is to be clicked, or dropped on.
        QRect spot;
        /// What the canvas covers, if the marks are on it.
        QRect clip;

        bool operator==(const Aim&) const = default;
    };

    LessonPointer(LessonPlayer& player, Session& session, Canvas& canvas, QWidget& window);

    /// Looks again. Layouts and the canvas move unannounced, so it also does that several times a second.
    void follow();
    const Aim& aim() const { return m_aim; }
    /// Null if it points at nothing, or at the canvas.
    QWidget* control() const { return m_control; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QWidget* findControl(const LessonSpot& spot, bool mustBeEnabled) const;
    bool isChosen(const LessonSpot& spot) const;
    Aim aimInCanvas(const LessonSpot& spot) const;
    QRect boxOf(const QWidget& widget) const;
    void coverButton(bool wanted);

    LessonPlayer& m_player;
    Session& m_session;
    Canvas& m_canvas;
    QPushButton* m_standIn;
    QTimer m_watch;
    const LessonTask* m_task = nullptr;
    QPointer<QWidget> m_control;
    Aim m_aim;
};

} // namespace heddle::ui
