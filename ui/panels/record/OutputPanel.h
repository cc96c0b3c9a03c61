#pragma once

#include "ui/panels/record/ProgramRecorder.h"

namespace heddle::ui {

/// What the recorded program prints, under the buttons that start and stop tracing it.
QWidget* makeOutputPanel(ProgramRecorder& recorder);

} // namespace heddle::ui
