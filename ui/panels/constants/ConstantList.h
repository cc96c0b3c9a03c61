#pragma once

#include "ui/model/DocumentState.h"

#include <QWidget>

namespace heddle::ui {

/// The document's constants, and the way to add one.
QWidget* makeConstantList(DocumentState& document);

} // namespace heddle::ui
