#pragma once

#include "ui/model/Runner.h"

#include <QWidget>

namespace heddle::ui {

/// Asks for a constant and a range, and plots the sweep as it runs. It never changes the document.
QWidget* makeSweepView(DocumentState& document, Runner& runner);

} // namespace heddle::ui
