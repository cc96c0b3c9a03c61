#pragma once

#include "ui/model/Runner.h"
#include "ui/panels/memory/StepAxis.h"

#include <QWidget>

namespace heddle::ui {

/// Who holds each attachment, the steps that change that, and why the selected thing is still alive.
QWidget* makeLifetimesPanel(Session& session, Runner& runner, StepAxis& axis);

} // namespace heddle::ui
