#pragma once

#include "tests/support/WindowDriver.h"
#include "ui/lessons/Lessons.h"

namespace heddle::test {

using LessonPhase = ui::LessonPlayer::Phase;

/// Takes a lesson with the mouse and the keys. It measures if there is a GPU, and otherwise sees the recordings.
class Learner : public WindowDriver {
public:
    explicit Learner(const QString& lesson, QSize size = {1600, 1000});

    ui::LessonPlayer& player() { return window().findChild<ui::Lessons*>()->player(); }
    /// Once the window has come to rest.
    ui::LessonPointer& pointer();
    QString said(const QString& label);

    void predict(std::size_t choice);
    void doTask();
    /// Answers rightly, and does every task.
    void doStep();
    /// Does the steps before that one.
    void goTo(const std::string& step);
    /// Types a line into the source, under the line that has the cursor.
    void typeLine(const QString& line);
    void clickStreamStep(const QString& name);
    /// Only if HEDDLE_PICTURES names a folder.
    void photograph(const QString& moment);

private:
    void clickWhatIsRinged() { click(window(), pointer().aim().ring.center()); }
    void act(const LessonTask& task);
    void choose(const QString& name);
    void edit(const LessonTask& task);
    void editStreams(const QString& control, const QString& text);

    QString m_name;
};

} // namespace heddle::test
