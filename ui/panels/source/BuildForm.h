#pragma once

#include "ui/model/DocumentState.h"

#include <QWidget>

namespace heddle::ui {

/// Include folders, defines and architecture. Like the source, they apply as they are typed.
QWidget* makeBuildForm(DocumentState& document);

} // namespace heddle::ui
