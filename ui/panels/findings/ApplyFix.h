#pragma once

#include "ui/model/Session.h"

namespace heddle::ui {

/// Applies the finding's fix as one undo step, if the document as it is now still has that finding.
void applyFix(Session& session, const Finding& finding);

/// Selects what the finding is about and brings it into view.
void revealFinding(Session& session, const Finding& finding);

/// What a finding offers: its fixes, its dismissal, and in a trace the way to each of its moments.
struct FindingAction {
    QString label;
    /// For its button: "fix", "otherFix", "dismiss" or "showMoment".
    QString name;
    std::function<void(Session&, const Finding&)> run;
};
std::vector<FindingAction> actionsOf(const Finding& finding);

} // namespace heddle::ui
