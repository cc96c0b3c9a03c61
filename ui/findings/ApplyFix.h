#pragma once

#include "ui/session/Session.h"

namespace heddle::ui {

/// Applies the finding's fix as one undo step, if the document as it is now still has that finding.
void applyFix(Session& session, const Finding& finding);

/// Selects what the finding is about and brings it into view.
void revealFinding(Session& session, const Finding& finding);

} // namespace heddle::ui
