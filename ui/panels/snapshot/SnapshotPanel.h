#pragma once

#include "ui/model/Runner.h"

#include <QWidget>

namespace heddle::ui {

/// Whether a snapshot reproduces its program, the questions that find a bad node, and that node's tensors.
QWidget* makeSnapshotPanel(Session& session, Runner& runner);

} // namespace heddle::ui
