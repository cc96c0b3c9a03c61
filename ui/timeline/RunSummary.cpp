#include "ui/timeline/RunSummary.h"

#include "ui/widgets/Boxes.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

namespace heddle::ui {
namespace {

void setPart(QLabel* label, const QString& text) {
    label->setText(text);
    label->setVisible(!text.isEmpty());
}

} // namespace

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
    auto* layout = rowLayout(this, {}, spacing::normal, {Spring{}});
    for (QLabel* label : {m_source, m_total, m_spread, m_baseline, m_difference}) {
        layout->addWidget(label);
    }
    const auto refresh = [this] {
        showTotal();
        showBaseline();
        fit();
    };
    connect(&trace, &TraceState::runChanged, this, refresh);
    refresh();
}

void RunSummary::resizeEvent(QResizeEvent* /*event*/) {
    fit();
}

/// The inspector shows the spread and the baseline too, so they give way first, unless the baseline names another GPU.
void RunSummary::fit() {
    int wanted = 0;
    for (const QLabel* label : {m_source, m_total, m_spread, m_baseline, m_difference}) {
        wanted += label->text().isEmpty() ? 0 : label->sizeHint().width() + spacing::normal;
    }
    for (QLabel* label : {m_spread, m_baseline}) {
        const bool stays = wanted <= width() + spacing::normal || (label == m_baseline && !m_baselineIsSpare);
        label->setVisible(stays && !label->text().isEmpty());
        wanted -= label->text().isEmpty() ? 0 : label->sizeHint().width() + spacing::normal;
    }
}

void RunSummary::showTotal() {
    const RunPointer& run = m_trace.run();
    const bool isObserved = !m_trace.get()->hasCode() && !m_trace.get()->processes.empty();
    const auto total = !run ? std::nullopt : isObserved ? m_trace.analysis()->tracedTotal : m_trace.analysis()->total;
    QStringList source;
    if (run) {
        source << (isObserved ? tr("Traced") : m_trace.runIsLive() ? tr("Live") : tr("Recorded"));
        source << (run->started.mode == LaunchMode::Streams ? tr("plain streams") : QString());
        source << (m_trace.runIsStale() ? tr("edited since") : QString());
        source << (total ? tr("median of %1").arg(total->samples) : tr("not timed"));
        source.removeAll(QString());
    }
    setPart(m_source, source.join(" · "));
    setPart(m_total, total ? qt(total->median) : QString());
    setPart(m_spread, total ? '(' + qt(formatSpread(*total)) + ')' : QString());
    if (isObserved) {
        setToolTip(tr("From a launch's first start to its last end: the median, then the 5th and 95th percentiles. "
                      "Tracing lengthens a launch."));
        return;
    }
    setToolTip(total ? plainToolTip(tr("The median of %1 on %2, then their 5th and 95th percentiles. Tracing lengthens "
                                       "a launch, so totals and comparisons never come from the timeline.")
                                        .arg(qt(counted(total->samples, "untraced launch")), qt(run->device.name)))
                     : QString());
}

void RunSummary::showBaseline() {
    const bool pinned = m_trace.run() && m_trace.baseline();
    const bool isItself = pinned && m_trace.run() == m_trace.baseline();
    const auto difference =
        pinned && !isItself ? compareWithBaseline(*m_trace.analysis(), *m_trace.baselineAnalysis()) : std::nullopt;
    m_baselineIsSpare = difference && m_trace.baseline()->device.name == m_trace.run()->device.name;
    if (!difference) {
        setPart(m_baseline, isItself ? tr("·  pinned as the baseline") : QString());
        setPart(m_difference, {});
        return;
    }
    const QString elsewhere = m_baselineIsSpare ? QString() : tr(" on %1").arg(qt(m_trace.baseline()->device.name));
    setPart(m_baseline, tr("·  baseline %1%2  ·").arg(qt(difference->baseline), elsewhere));
    setPart(m_difference, qt(describe(*difference)));
    const Role verdict = difference->difference < Nanoseconds{} ? Role::Good : Role::Warning;
    setRole(m_difference, difference->withinSpread ? Role::Dim : verdict);
}

} // namespace heddle::ui
