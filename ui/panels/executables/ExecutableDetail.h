#pragma once

#include "ui/model/Runner.h"

#include <QWidget>

namespace heddle::ui {

/// The current executable: where its graph comes from, and the changes that only it has.
QWidget* makeExecutableDetail(Session& session, Runner& runner);

} // namespace heddle::ui
