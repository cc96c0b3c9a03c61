#pragma once

#include "ui/lessons/Lessons.h"

namespace heddle::ui {

/// The column that shows the open lesson's step: what to read, to predict and to do, and then what came of it.
QWidget* makeLessonPanel(Lessons& lessons);

} // namespace heddle::ui
