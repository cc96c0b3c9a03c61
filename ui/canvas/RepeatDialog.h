#pragma once

#include "ui/model/Session.h"

namespace heddle::ui {

/// Asks how the selected nodes repeat, or how the repeated group that holds them does.
void askRepeat(Session& session, QWidget* parent);

} // namespace heddle::ui
