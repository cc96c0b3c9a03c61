#pragma once

#include "ui/model/Session.h"

namespace heddle::ui {

/// Edits of the selected nodes that a snapshot needs most. Each is one undo step.

/// Disables those that the driver can, or enables them if all are disabled.
void toggleDisabled(Session& session);
bool areAllDisabled(const Session& session);
/// Asks which kernel of the source takes their place.
void askReplacement(Session& session, QWidget* parent);
void applyLastEditToRepeats(Session& session);

} // namespace heddle::ui
