#include "ui/panels/findings/FindingsPanel.h"

#include "ui/panels/findings/FindingsList.h"
#include "ui/widgets/Focus.h"
#include "ui/widgets/Widgets.h"

namespace heddle::ui {

FindingsPanel::FindingsPanel(Session& session, QWidget* parent) : QStackedWidget(parent) {
    identify(this, "findingsPanel", tr("Findings"));
    auto* message = new EmptyMessage;
    addWidget(message);
    addWidget(new FindingsList(session));
    passFocusToPage(this);
    const auto follow = [this, &session, message] {
        message->setMessage(
            session.findings.areCurrent() ? tr("No findings") : tr("Checking…"),
            session.document.isReadOnly()
                ? tr("Heddle looks for races, missing waits, stale pointers, leaks, failed updates and "
                     "broken captures. A rule that needs what this file lacks stays silent.")
                : tr("Heddle checks for cycles, races, lifetimes, launch sizes and arguments as you edit. "
                     "Accesses that a kernel places before its wait are not checked."));
        setCurrentIndex(session.findings.all().empty() ? 0 : 1);
    };
    connect(&session.findings, &FindingsState::changed, this, follow);
    follow();
}

} // namespace heddle::ui
