#pragma once

#include "ui/model/Runner.h"

#include <QWidget>

namespace heddle::ui {

/// Work laid out on streams, beside the graph that capture makes of it.
QWidget* makeStreamsPanel(Session& session, Runner& runner);

} // namespace heddle::ui
