#pragma once

#include "ui/model/Runner.h"
#include "ui/panels/memory/StepAxis.h"

#include <QWidget>

namespace heddle::ui {

/// The driver's memory counters, the steps that move them, and the graph's memory plan.
QWidget* makeMemoryPanel(Session& session, Runner& runner, StepAxis& axis);

} // namespace heddle::ui
