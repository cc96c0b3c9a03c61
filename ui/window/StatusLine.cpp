#include "ui/window/StatusLine.h"

#include "ui/theme/Icons.h"
#include "ui/theme/Text.h"
#include "ui/theme/Widgets.h"
#include "ui/window/Provenance.h"

#include <QHBoxLayout>

namespace heddle::ui {
namespace {

QString findingCounts(const std::vector<Finding>& findings) {
    QStringList parts;
    for (const Severity severity : {Severity::Error, Severity::Warning, Severity::Note}) {
        if (const auto count = std::ranges::count(findings, severity, &Finding::severity); count > 0) {
            parts << qt(counted(count, spell(severity)));
        }
    }
    return parts.isEmpty() ? "no findings" : parts.join(", ");
}

} // namespace

StatusLine::StatusLine(Session& session, Compiler& compiler, Runner& runner, QWidget* parent)
    : QStatusBar(parent),
      m_session(session),
      m_compiler(compiler),
      m_runner(runner),
      m_counts(makeLabel({}, TextStyle::Small, Role::Dim)),
      m_findings(makeButton(tr("Findings"), "status.findings", Role::Flat)),
      m_activity(makeLabel({}, TextStyle::Small, Role::Dim)),
      m_caveat(new ElidedLabel(TextStyle::Small, Role::Pdl)),
      m_source(new ElidedLabel(TextStyle::Small, Role::Dim)) {
    setSizeGripEnabled(false);
    m_counts->setObjectName("status.counts");
    m_caveat->setObjectName("status.caveat");
    m_source->setObjectName("status.source");
    m_source->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_findings->setFont(fontOf(TextStyle::Small));
    m_findings->setIconSize({13, 13});

    auto* row = new QWidget;
    auto* layout = new QHBoxLayout(row);
    layout->setContentsMargins(spacing::margin - 2, 0, spacing::margin - 2, 0);
    layout->setSpacing(0);
    layout->addWidget(m_counts);
    layout->addWidget(m_findings);
    layout->addSpacing(spacing::normal);
    layout->addWidget(m_activity);
    layout->addStretch(1);
    layout->addWidget(m_caveat);
    layout->addSpacing(spacing::margin);
    layout->addWidget(m_source);
    addPermanentWidget(row, 1);

    connect(m_findings, &QPushButton::clicked, &session, &Session::findingsRequested);
    for (const auto signal : {&Session::documentChanged, &Session::findingsChanged, &Session::runChanged}) {
        connect(&session, signal, this, &StatusLine::refresh);
    }
    connect(&compiler, &Compiler::stateChanged, this, &StatusLine::refresh);
    connect(&runner, &Runner::stateChanged, this, &StatusLine::refresh);
    refresh();
}

void StatusLine::refresh() {
    const Graph& graph = m_session.graph();
    const auto& findings = m_session.findings();
    m_counts->setText(qt(counted(graph.nodes.size(), "node") + " · " + counted(graph.edges.size(), "edge") + " ·"));
    m_findings->setText(findingCounts(findings));
    m_findings->setIcon(findings.empty() ? QIcon() : severityIcon(findings.front().severity));
    m_activity->setText(m_compiler.isBusy() ? tr("Compiling…") : m_runner.isRunning() ? tr("Running…") : QString());
    m_caveat->setText(overlapCaveat(m_session, m_runner));
    m_source->setText(sourceOfNumbers(m_session));
}

} // namespace heddle::ui
