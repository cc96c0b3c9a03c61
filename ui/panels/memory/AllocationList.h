#pragma once

#include "engine/predict/History.h"
#include "ui/model/Runner.h"

#include <QWidget>

namespace heddle::ui {

/// Allocations that escaped a launch, were made by hand or back a pool buffer, the live ones first.
QWidget* makeAllocationList(Runner& runner);

/// The buffer's name, or "block 3".
QString allocationTitle(const Allocated& allocation);
/// "freed by hand".
QString freedText(FreedBy by);

} // namespace heddle::ui
