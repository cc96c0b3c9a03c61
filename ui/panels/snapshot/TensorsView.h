#pragma once

#include "ui/panels/snapshot/Questions.h"

#include <QWidget>

namespace heddle::ui {

/// The tensors of the node that was run to, before and after it.
QWidget* makeTensorsView(Session& session, Questions& questions);

} // namespace heddle::ui
