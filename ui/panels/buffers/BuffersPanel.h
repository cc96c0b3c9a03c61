#pragma once

#include "ui/model/Runner.h"

#include <QWidget>

namespace heddle::ui {

/// What the buffers held after the run's first launch, as a plot or an image and as numbers, against the
/// baseline and their reference files.
QWidget* makeBuffersPanel(Session& session, Runner& runner);

} // namespace heddle::ui
