#include "ui/panels/streams/CaptureStatus.h"

#include "ui/widgets/Boxes.h"
#include "ui/widgets/FlowLayout.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Text.h"

#include <fmt/format.h>

#include <algorithm>

namespace heddle::ui {
namespace {

QString timesText(const Run& run) {
    const RunAnalysis analysis = analyse(run);
    QString total = analysis.total ? qt(analysis.total->median) : CaptureStatus::tr("not timed");
    Nanoseconds overlap{};
    for (const Overlap& edge : analysis.overlaps) {
        overlap += edge.overlap;
    }
    if (analysis.overlaps.empty()) {
        return total;
    }
    return overlap > Nanoseconds{} ? CaptureStatus::tr("%1, overlap %2").arg(total, qt(overlap))
                                   : CaptureStatus::tr("%1, no overlap").arg(total);
}

} // namespace

CaptureStatus::CaptureStatus(StreamsState& state, Runner& runner)
    : m_state(state),
      m_runner(runner),
      m_icon(new QLabel),
      m_message(identify(new ElidedLabel(TextStyle::Small), "captureVerdict", tr("Capture"))),
      m_reason(new ElidedLabel(TextStyle::Small, Role::Dim)),
      m_fix(makeButton({}, "captureFix", Role::Link)),
      m_times(identify(makeLabel({}, TextStyle::Small), "captureTimes", tr("Measured times"))) {
    m_times->setToolTip(tr("Medians of untraced launches. Overlap is summed over the programmatic edges."));
    m_fix->setFont(fontOf(TextStyle::SmallStrong));
    m_icon->setFixedHeight(spacing::rowHeight);
    rowLayout(this, {spacing::margin, 0, spacing::margin, 0}, spacing::normal,
              {{m_icon, 0, Qt::AlignTop},
               {flowLayout(nullptr, {0, 5, 0, 5}, spacing::normal, {m_message, m_fix, {m_reason, 1}, m_times}), 1}});

    connect(m_fix, &QPushButton::clicked, this, [this] {
        const CaptureFix fix = *shownProblem()->fix;
        m_state.edit(qt(fix.label), [&](Document& /*document*/, StreamProgram& program) { fix.apply(program); });
    });
    connect(&runner, &Runner::captured, this, [this](std::size_t /*program*/, const Document& document) {
        if (m_awaited == LaunchMode::Graph) {
            m_results.captured = document.graphs.front();
            follow();
        }
    });
    connect(&runner, &Runner::failed, this, [this](const Failed& failure) {
        if (std::exchange(m_awaited, std::nullopt)) {
            m_results.failure = qt(failure.message);
            follow();
        }
    });
    connect(&runner, &Runner::finished, this, &CaptureStatus::takeRun);
    connect(&state, &StreamsState::changed, this, &CaptureStatus::follow);
}

CaptureStatus::Inputs CaptureStatus::currentInputs() const {
    const Document& document = m_state.session().document.get();
    return {m_state.program(), document.codeHash(), document.linked.files, document.buffers};
}

void CaptureStatus::run(LaunchMode mode) {
    if (currentResults() == nullptr) {
        m_results = {currentInputs()};
    }
    if (mode == LaunchMode::Graph) {
        m_results.captured.reset();
    }
    m_results.failure.clear();
    m_results.times.erase(mode);
    m_awaited = mode;
    m_runner.runStreams(m_state.programIndex(), mode);
    follow();
}

void CaptureStatus::takeRun(const RunPointer& run) {
    const LaunchMode mode = run->started.mode;
    // Without a capture, a graph's run is that of the canvas, which has taken this one's place.
    if (std::exchange(m_awaited, std::nullopt) == mode && (mode == LaunchMode::Streams || m_results.captured)) {
        m_results.times[mode] = timesText(*run);
    }
    follow();
}

const Graph& CaptureStatus::resultingGraph() const {
    return currentResults() != nullptr && m_results.captured ? *m_results.captured : m_state.prediction().graph;
}

const CaptureProblem* CaptureStatus::shownProblem() const {
    const auto& problems = m_state.prediction().problems;
    const auto own =
        std::ranges::find_if(problems, [&](const auto& problem) { return problem.step == m_state.selected(); });
    return own != problems.end() ? &*own : problems.empty() ? nullptr : &problems.front();
}

CaptureStatus::Verdict CaptureStatus::verdict() const {
    if (const CaptureProblem* problem = shownProblem()) {
        return {severityIcon(Severity::Error), qt(problem->message), qt(problem->reason)};
    }
    const Results* results = currentResults();
    if (results != nullptr && !results->failure.isEmpty()) {
        return {severityIcon(Severity::Error), results->failure};
    }
    const Graph& predicted = m_state.prediction().graph;
    const bool isCaptured = results != nullptr && results->captured;
    if (const auto differences =
            isCaptured ? captureDifferences(predicted, *results->captured) : std::vector<std::string>();
        !differences.empty()) {
        return {severityIcon(Severity::Warning), tr("The driver's graph differs from the prediction."),
                qt(fmt::format("{}", fmt::join(differences, " ")))};
    }
    const std::vector<Finding> findings = check(m_state.session().document.get(), Topology(predicted));
    const bool hasFinding = !findings.empty() && findings.front().severity != Severity::Note;
    if (isCaptured) {
        return {themedIcon("tick", &Colours::good), tr("Captured. The driver's graph equals the prediction."),
                hasFinding ? qt(findings.front().message) : QString()};
    }
    if (hasFinding) {
        return {severityIcon(findings.front().severity), qt(findings.front().message), qt(findings.front().reason)};
    }
    return {severityIcon(Severity::Note), tr("Predicted."),
            tr("Capture asks the driver for the real graph and times it. Run on streams times the same calls without "
               "one.")};
}

void CaptureStatus::follow() {
    if (!isVisible()) {
        return;
    }
    const Verdict shown = verdict();
    m_icon->setPixmap(shown.icon.pixmap(QSize(14, 14), devicePixelRatioF()));
    m_message->setText(shown.message);
    m_reason->setText(shown.reason);
    const CaptureProblem* problem = shownProblem();
    m_fix->setText(problem != nullptr && problem->fix ? oneLine(qt(problem->fix->label)) : QString());
    m_fix->setVisible(!m_fix->text().isEmpty());
    m_fix->setAccessibleName(m_fix->text());

    QStringList times;
    for (const auto& [mode, text] : currentResults() != nullptr ? m_results.times : std::map<LaunchMode, QString>()) {
        times << (mode == LaunchMode::Graph ? tr("As a graph %1") : tr("On streams %1")).arg(text);
    }
    m_times->setText(times.join("   ·   "));
}

} // namespace heddle::ui
