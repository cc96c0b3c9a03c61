#include "ui/shell/StatusLine.h"

#include "ui/model/Observed.h"
#include "ui/panels/profile/Digest.h"
#include "ui/panels/record/ProgramRecorder.h"
#include "ui/shell/Provenance.h"
#include "ui/timeline/RunSummary.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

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

StatusLine::StatusLine(Session& session, Compiler& compiler, Runner& runner, const Digest& digest,
                       const ProgramRecorder& recorder, QWidget* parent)
    : QStatusBar(parent),
      m_session(session),
      m_compiler(compiler),
      m_runner(runner),
      m_digest(digest),
      m_recorder(recorder),
      m_counts(makeLabel({}, TextStyle::Small, Role::Dim)),
      m_findings(makeButton(tr("Findings"), "status.findings", Role::Flat)),
      m_activity(makeLabel({}, TextStyle::Small, Role::Dim)),
      m_caveat(new ElidedLabel(TextStyle::Small, Role::Pdl)),
      m_about(makeButton(tr("About this file"), "status.about", Role::Flat)),
      m_source(new ElidedLabel(TextStyle::Small, Role::Dim)) {
    setSizeGripEnabled(false);
    m_counts->setObjectName("status.counts");
    m_caveat->setObjectName("status.caveat");
    m_source->setObjectName("status.source");
    m_source->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    for (QPushButton* button : {m_findings, m_about}) {
        button->setFont(fontOf(TextStyle::Small));
        button->setIconSize({13, 13});
    }

    auto* row = new QWidget;
    auto* layout = rowLayout(row, {spacing::margin - 2, 0, spacing::margin - 2, 0}, 0, {m_counts, m_findings});
    layout->addSpacing(spacing::normal);
    fillBox(layout, {m_activity, {new RunSummary(session.trace), 1}, Gap{spacing::margin}, m_caveat, m_about});
    layout->addSpacing(spacing::margin);
    layout->addWidget(m_source);
    addPermanentWidget(row, 1);

    connect(m_findings, &QPushButton::clicked, &session.messages, &Messages::findingsRequested);
    connect(&session.document, &DocumentState::changed, this, &StatusLine::refresh);
    connect(&session.findings, &FindingsState::changed, this, &StatusLine::refresh);
    connect(&session.trace, &TraceState::runChanged, this, &StatusLine::refresh);
    connect(m_about, &QPushButton::clicked, &session, [&session] { emit session.messages.panelRequested("about"); });
    connect(&digest, &Digest::changed, this, &StatusLine::refresh);
    connect(&recorder, &ProgramRecorder::stateChanged, this, &StatusLine::refresh);
    connect(&compiler, &Compiler::stateChanged, this, &StatusLine::refresh);
    connect(&runner, &Runner::stateChanged, this, &StatusLine::refresh);
    refresh();
}

void StatusLine::refresh() {
    const Graph& graph = m_session.document.graph();
    const auto& findings = m_session.findings.all();
    m_findings->setText(findingCounts(findings));
    // Setting an icon repaints and lays out the row even if it is the same.
    const auto worst = findings.empty() ? std::nullopt : std::optional(findings.front().severity);
    if (std::exchange(m_worst, worst) != worst) {
        m_findings->setIcon(worst ? severityIcon(*worst) : QIcon());
    }
    m_activity->setText(m_compiler.isBusy()      ? tr("Compiling…")
                        : m_runner.isRunning()   ? tr("Running…")
                        : m_recorder.isRunning() ? tr("Recording…")
                                                 : QString());
    const Trace& trace = *m_session.trace.get();
    QStringList counts;
    if (trace.processes.size() > 1) {
        counts << countOf(trace.processes.size(), "process");
    }
    if (!m_session.document.isReadOnly()) {
        counts << countOf(graph.nodes.size(), "node") << countOf(graph.edges.size(), "edge");
    } else {
        const bool isTimed = !trace.hostSpans.empty() || !trace.spans.empty() || trace.observations;
        counts << countOf(trace.graphs.size(), "graph")
               << (isTimed ? countOf(trace.launches.size(), "launch") : countOf(graph.nodes.size(), "node"));
    }
    m_counts->setText(counts.join(" · ") + " ·");
    m_caveat->setText(overlapCaveat(m_session, m_runner));
    m_source->setText(!m_session.document.isReadOnly() ? sourceOfNumbers(m_session)
                      : m_digest.whole().trace         ? matchedRecords(*m_digest.whole().trace, m_digest.whole().spans)
                                                       : QString());
    showRemarks(trace);
}

void StatusLine::showRemarks(const Trace& trace) {
    // A file that is still being written is always cut short.
    const bool warns = !trace.warnings.empty() && !(m_recorder.isRunning() && m_recorder.isShown());
    const auto& remarks = warns ? trace.warnings : trace.limits;
    QStringList lines;
    std::ranges::transform(remarks, std::back_inserter(lines), QString::fromStdString);
    m_about->setVisible(!remarks.empty());
    if (remarks.empty()) {
        return;
    }
    m_about->setText(warns ? tr("%1 about this file").arg(countOf(remarks.size(), "warning"))
                           : tr("What this file cannot tell"));
    m_about->setIcon(severityIcon(warns ? Severity::Warning : Severity::Note));
    m_about->setToolTip(plainToolTip(lines.join('\n')));
}

} // namespace heddle::ui
