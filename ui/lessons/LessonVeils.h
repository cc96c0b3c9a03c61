#pragma once

#include "ui/lessons/LessonPlayer.h"

class QWidget;

namespace heddle::ui {

/// While a question is open, covers the parts of the window that would give its answer away.
void veilAnswers(LessonPlayer& player, QWidget& window);

} // namespace heddle::ui
