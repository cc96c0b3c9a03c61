#include "ui/findings/ApplyFix.h"

#include "ui/theme/Text.h"

#include <algorithm>

namespace heddle::ui {

void applyFix(Session& session, const Finding& finding) {
    // Findings lag an edit, and a second click on a fix that adds a node must not add another.
    const std::vector<Finding> current =
        session.findingsAreCurrent() ? session.findings() : check(session.document(), session.topology());
    const auto same = std::ranges::find_if(current, [&](const Finding& other) {
        return other.fix && other.rule == finding.rule && other.message == finding.message;
    });
    if (same != current.end()) {
        session.edit(qt(same->fix->label), same->fix->apply);
    }
}

void revealFinding(Session& session, const Finding& finding) {
    const int line = finding.nodes.empty() ? finding.line : 0;
    if (line > 0 || (finding.rule == Rule::CompileError && !finding.file.empty())) {
        emit session.sourceLineRequested(finding.file, line);
    } else if (finding.edge && finding.rule != Rule::Cycle) {
        session.reveal({.edge = finding.edge});
    } else if (finding.nodes.empty()) {
        session.reveal({.buffer = finding.buffer});
    } else if (finding.rule == Rule::IllegalInBody) {
        session.reveal({.nodes = {finding.nodes.front()}});
    } else {
        session.reveal({.nodes = {finding.nodes.begin(), finding.nodes.end()}});
    }
}

} // namespace heddle::ui
