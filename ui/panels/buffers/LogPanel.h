#pragma once

#include "ui/model/TraceState.h"

#include <QWidget>

namespace heddle::ui {

/// What kernels and host nodes printed in the run's first launch, and Heddle's notes on the run.
QWidget* makeLogPanel(TraceState& trace);

} // namespace heddle::ui
