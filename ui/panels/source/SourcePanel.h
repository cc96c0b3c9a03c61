#pragma once

#include "ui/model/Compiler.h"
#include "ui/model/Session.h"

#include <QWidget>

namespace heddle::ui {

/// The document's kernel source and linked files, with what the compiler says of them and the library of ready kernels.
QWidget* makeSourcePanel(Session& session, Compiler& compiler);

} // namespace heddle::ui
