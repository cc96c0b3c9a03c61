#pragma once

#include "ui/model/Runner.h"

#include <QWidget>

namespace heddle::ui {

/// The CUDA calls that build the graph on show, and those that the latest actions stood for.
QWidget* makeCallsPanel(Session& session, Runner& runner);

} // namespace heddle::ui
