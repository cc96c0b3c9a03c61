#pragma once

#include "ui/widgets/Boxes.h"

namespace heddle::ui {

/// As `rowLayout`, but what does not fit goes on to a new line. An item that stretches gives way first.
QLayout* flowLayout(QWidget* owner, QMargins margins, int gap, BoxItems items);

} // namespace heddle::ui
