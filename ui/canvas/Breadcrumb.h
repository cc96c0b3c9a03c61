#pragma once

#include "ui/canvas/Canvas.h"

#include <QMenu>

namespace heddle::ui {

/// The way from the graph down to the scope on show. Each step leads back up, and the first and last choose
/// among graphs and bodies. After it comes what the picture leaves out.
void addBreadcrumb(Session& session, QMenu* graphs, Canvas& canvas);

} // namespace heddle::ui
