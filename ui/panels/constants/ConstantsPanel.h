#pragma once

#include "ui/model/Runner.h"

#include <QWidget>

namespace heddle::ui {

/// The document's constants, beside a sweep over one of them.
QWidget* makeConstantsPanel(DocumentState& document, Runner& runner);

} // namespace heddle::ui
