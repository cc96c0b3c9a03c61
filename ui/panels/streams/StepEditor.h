#pragma once

#include "ui/panels/streams/StreamsState.h"

#include <QWidget>

namespace heddle::ui {

/// Edits the selected step, or with none selected the program itself.
QWidget* makeStepEditor(StreamsState& state);

} // namespace heddle::ui
