#pragma once

#include "ui/inspector/FieldEditors.h"
#include "ui/inspector/OperationDraft.h"

namespace heddle::ui {

/// The bytes that a snapshot's program passed: numbers that can be edited, or else the tensors that they point into.
void addSavedArgumentRow(Form& form, const OperationDraft& draft, const Form::Row& row, const Parameter& parameter,
                         const Binding<Argument>& argument);

} // namespace heddle::ui
