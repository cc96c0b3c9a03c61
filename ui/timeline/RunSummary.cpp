#include "ui/timeline/RunSummary.h"

#include "ui/widgets/Boxes.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

namespace heddle::ui {

RunSummary::RunSummary(TraceState& trace, QWidget* parent)
    : QWidget(parent),
      m_trace(trace),
      m_source(new ElidedLabel(TextStyle::Small, Role::Dim)),
      m_total(makeLabel({}, TextStyle::SmallStrong)),
      m_spread(makeLabel({}, TextStyle::Small, Role::Dim)),
      m_baseline(makeLabel({}, TextStyle::Small)),
      m_difference(new ElidedLabel(TextStyle::SmallStrong)) {
    identify(this, "runSummary", tr("Run summary"));
    identify(m_source, "runSource", tr("Where the run comes from"));
    identify(m_total, "runTotal", tr("Median launch time"));
    identify(m_spread, "runSpread", tr("Spread of the launch time"));
    identify(m_baseline, "runBaseline", tr("Baseline launch time"));
    identify(m_difference, "runDifference", tr("Difference from the baseline"));
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* layout = rowLayout(this, {}, spacing::normal, {Spring{}});
    for (QLabel* label : {m_source, m_total, m_spread, m_baseline, m_difference}) {
        layout->addWidget(label);
    }
    connect(&trace, &TraceState::runChanged, this, &RunSummary::refresh);
    refresh();
}

void RunSummary::resizeEvent(QResizeEvent* /*event*/) {
    fit();
}

/// The inspector shows the spread and the baseline too, so they give way first, unless the baseline names another GPU.
/// The source is cut short next.
void RunSummary::fit() {
    const auto widthOf = [](const QLabel* label) {
        return label->text().isEmpty() ? 0 : label->sizeHint().width() + spacing::normal;
    };
    int wanted = widthOf(m_spread) + widthOf(m_baseline);
    for (QLabel* label : {m_source, m_total, m_difference}) {
        label->setVisible(!label->text().isEmpty());
        wanted += widthOf(label);
    }
    for (QLabel* label : {m_spread, m_baseline}) {
        const bool stays = wanted <= width() + spacing::normal || (label == m_baseline && !m_baselineIsSpare);
        label->setVisible(stays && !label->text().isEmpty());
        wanted -= stays ? 0 : widthOf(label);
    }
    m_source->setMaximumWidth(std::max(width() - (wanted - widthOf(m_source)), 0));
}

void RunSummary::refresh() {
    const RunPointer& run = m_trace.run();
    const RunAnalysis* baseline = run && run != m_trace.baseline() ? m_trace.baselineAnalysis() : nullptr;
    // Tracing lengthens a launch, so a traced time is never set against an untraced one.
    const bool isTraced = run && m_trace.analysis()->tracedTotal &&
                          (!m_trace.analysis()->total || (baseline && !baseline->total && baseline->tracedTotal));
    const auto basis = isTraced ? &RunAnalysis::tracedTotal : &RunAnalysis::total;
    const std::optional<Spread> total = run ? m_trace.analysis()->*basis : std::nullopt;
    const QString kind = isTraced ? tr("traced") : tr("untraced");
    QStringList source;
    if (run) {
        source << (m_trace.runIsLive() ? tr("Live") : tr("Recorded"));
        source << (run->started.mode == LaunchMode::Streams ? tr("plain streams") : QString());
        source << (run->trace->hasCode() && run != latestRun(m_trace.get()) ? tr("an earlier run")
                   : m_trace.runIsStale()                                   ? tr("edited since")
                                                                            : QString());
        source << (total ? tr("median of %1 %2").arg(total->samples).arg(kind) : tr("not timed"));
        source.removeAll(QString());
    }
    m_source->setText(source.join(" · "));
    m_total->setText(total ? qt(total->median) : QString());
    m_spread->setText(total ? '(' + qt(formatSpread(*total)) + ')' : QString());
    setToolTip(!total ? QString()
               : isTraced
                   ? tr("From a launch's first start to its last end: the median, then the 5th and 95th "
                        "percentiles. Tracing lengthens a launch.")
                   : plainToolTip(tr("The median of %1 on %2, then their 5th and 95th percentiles. Tracing "
                                     "lengthens a launch, so these do not come from the timeline.")
                                      .arg(qt(counted(total->samples, "untraced launch")), qt(run->device.name))));
    showBaseline(baseline ? compareWithBaseline({.total = total}, {.total = baseline->*basis}) : std::nullopt);
    fit();
}

void RunSummary::showBaseline(const std::optional<BaselineDifference>& difference) {
    const RunPointer& baseline = m_trace.baseline();
    const QString gpu =
        difference && baseline->device.name != m_trace.run()->device.name ? qt(baseline->device.name) : QString();
    m_baselineIsSpare = difference && gpu.isEmpty();
    if (!difference) {
        m_baseline->setText(baseline && baseline == m_trace.run() ? tr("·  pinned as the baseline") : QString());
        m_difference->clear();
        return;
    }
    m_baseline->setText(
        tr("·  baseline %1%2  ·").arg(qt(difference->baseline), gpu.isEmpty() ? gpu : tr(" on %1").arg(gpu)));
    m_difference->setText(qt(describe(*difference)));
    const Role verdict = difference->difference < Nanoseconds{} ? Role::Good : Role::Warning;
    setRole(m_difference, difference->withinSpread ? Role::Dim : verdict);
}

} // namespace heddle::ui
