#pragma once

#include "engine/rules/Arguments.h"
#include "ui/inspector/FieldEditors.h"
#include "ui/inspector/OperationDraft.h"

namespace heddle::ui {

/// If Heddle chose the argument, a line that says so and lets the user confirm it. `name` is that of its row.
void addGuessRow(Form& form, OperationDraft& draft, const ArgumentPlace& place, const QString& name);

} // namespace heddle::ui
