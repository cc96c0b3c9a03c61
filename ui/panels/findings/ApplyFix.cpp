#include "ui/panels/findings/ApplyFix.h"

#include "engine/trace/Trace.h"
#include "ui/model/DocumentFindings.h"
#include "ui/widgets/Text.h"

#include <QApplication>
#include <QInputDialog>
#include <algorithm>

namespace heddle::ui {
namespace {

/// A moment that is a launch of the graph on show also selects that launch.
void turnToMoment(Session& session, Nanoseconds time) {
    const Trace& trace = *session.trace.get();
    const auto launch = std::ranges::find_if(trace.launches, [&](const ObservedLaunch& each) {
        return each.graph == session.trace.graph() && timeOf(trace, each) == time;
    });
    if (launch != trace.launches.end()) {
        session.trace.selectLaunch(launch - trace.launches.begin());
    }
    session.trace.showMoment(time);
}

void applyOffered(Session& session, const Finding& finding, std::optional<Fix> Finding::* offer) {
    // Findings lag an edit, and a second click on a fix that adds a node must not add another.
    const std::vector<Finding> current = session.findings.areCurrent()
                                             ? session.findings.get()
                                             : findingsOf(session.document.get(), session.document.topology());
    const auto same = std::ranges::find_if(current, [&](const Finding& other) {
        return other.*offer && other.rule == finding.rule && other.message == finding.message;
    });
    if (same != current.end()) {
        session.document.edit(qt(((*same).*offer)->label), ((*same).*offer)->apply);
    }
}

void askToDismiss(Session& session, const Finding& finding) {
    auto* dialog = new QInputDialog(QApplication::activeWindow());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(QObject::tr("Dismiss the finding"));
    dialog->setLabelText(
        QObject::tr("Why is it harmless? The document keeps your reason, and the finding becomes a note."));
    dialog->setOkButtonText(QObject::tr("Dismiss"));
    QObject::connect(dialog, &QInputDialog::textValueSelected, &session, [&session, finding](const QString& reason) {
        session.document.edit(QObject::tr("Dismiss the finding"), [&](Document& /*document*/, Graph& graph) {
            dismiss(graph, finding, utf8(reason.trimmed()));
        });
    });
    dialog->open();
}

} // namespace

void applyFix(Session& session, const Finding& finding) {
    applyOffered(session, finding, &Finding::fix);
}

void revealFinding(Session& session, const Finding& finding) {
    if (finding.graphIndex) {
        session.document.showGraph(*finding.graphIndex);
    }
    if (!finding.moments.empty()) {
        turnToMoment(session, finding.moments.front().time);
    }
    const int line = finding.nodes.empty() && !session.document.isReadOnly() ? finding.line : 0;
    if (finding.streamStep) {
        emit session.messages.panelRequested("streams");
        emit session.messages.streamStepRequested(finding.streamStep->first, finding.streamStep->second);
    } else if (line > 0 || (finding.rule == Rule::CompileError && !finding.file.empty())) {
        emit session.messages.sourceLineRequested(finding.file, line);
    } else if (finding.edge && finding.rule != Rule::Cycle) {
        session.selection.reveal({.edge = finding.edge});
    } else if (finding.nodes.empty()) {
        session.selection.reveal({.buffer = finding.buffer});
    } else if (finding.rule == Rule::IllegalInBody) {
        session.selection.reveal({.nodes = {finding.nodes.front()}});
    } else {
        session.selection.reveal({.nodes = {finding.nodes.begin(), finding.nodes.end()}});
    }
}

std::vector<FindingAction> actionsOf(const Finding& finding) {
    constexpr std::size_t maxMoments = 3;
    std::vector<FindingAction> actions;
    if (finding.fix) {
        actions.push_back({qt(finding.fix->label), "fix", applyFix});
    }
    if (finding.otherFix) {
        actions.push_back({qt(finding.otherFix->label), "otherFix", [](Session& session, const Finding& whole) {
                               applyOffered(session, whole, &Finding::otherFix);
                           }});
    }
    for (const Moment& moment : std::span(finding.moments).first(std::min(finding.moments.size(), maxMoments))) {
        actions.push_back({QObject::tr("Show %1").arg(qt(moment.label)), "showMoment",
                           [time = moment.time](Session& session, const Finding& whole) {
                               revealFinding(session, whole);
                               turnToMoment(session, time);
                               emit session.messages.panelRequested("program");
                           }});
    }
    // A trace has no document to keep the reason in.
    if (!finding.graphIndex && canDismiss(finding)) {
        actions.push_back({QObject::tr("Dismiss…"), "dismiss", askToDismiss});
    }
    return actions;
}

} // namespace heddle::ui
