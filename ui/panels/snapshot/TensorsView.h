#pragma once

#include "ui/model/SnapshotQuestions.h"

#include <QWidget>

namespace heddle::ui {

/// The tensors of the node that was run to, before and after it.
QWidget* makeTensorsView(Session& session, SnapshotQuestions& questions);

} // namespace heddle::ui
