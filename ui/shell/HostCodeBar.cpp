#include "ui/shell/HostCodeBar.h"

#include "ui/widgets/Widgets.h"

namespace heddle::ui {

HostCodeBar::HostCodeBar(Session& session) : OfferBar("hostCode") {
    addBeside(makeButton(tr("Read the code"), "hostCode.read", Role::Link,
                         [&session] { emit session.messages.sourceLineRequested(hostCodeName, 1); }));
    connect(
        &session.messages, &Messages::hostCodeConsentNeeded, this,
        [this, &session](const std::function<void()>& proceed) {
            const auto allow = [&session, proceed] {
                session.document.allowHostCode();
                proceed();
            };
            ask(tr("This document holds host code. It runs with your rights, so it can read and change your files."),
                {tr("Allow and run"), allow}, {tr("Do not run"), [] {}});
        });
    // The question was about another document.
    connect(&session.document, &DocumentState::opened, this, &QWidget::hide);
}

} // namespace heddle::ui
