#pragma once

#include "ui/lessons/Lessons.h"

/// What lies between the lesson panel's header and its footer. Each is made anew when the player's state changes.
namespace heddle::ui {

QWidget* makeStepPage(LessonPlayer& player);
QWidget* makeTakeawaysPage(Lessons& lessons);
/// The lesson's complete programs, to read, copy and save.
QWidget* makeProgramPage(Lessons& lessons);
/// How wide that page must be to show their lines whole.
int widthOfProgramPage(const Lesson& lesson);

} // namespace heddle::ui
