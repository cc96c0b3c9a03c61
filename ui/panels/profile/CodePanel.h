#pragma once

#include "ui/model/Session.h"

class QWidget;

namespace heddle::ui {

/// A recorded graph's time and nodes by the code that made them, as a flame graph and as a table.
QWidget* makeCodePanel(Session& session);

} // namespace heddle::ui
