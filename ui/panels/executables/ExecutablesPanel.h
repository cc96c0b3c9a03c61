#pragma once

#include "ui/model/Runner.h"

#include <QWidget>

namespace heddle::ui {

/// The document's graphs, the executables made from them, and the current executable in detail.
QWidget* makeExecutablesPanel(Session& session, Runner& runner);

} // namespace heddle::ui
