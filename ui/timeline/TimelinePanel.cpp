#include "ui/timeline/TimelinePanel.h"

#include "ui/model/Observed.h"
#include "ui/timeline/TimelineView.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

#include <QSpinBox>

namespace heddle::ui {

TimelinePanel::TimelinePanel(Session& session, QWidget* parent)
    : QStackedWidget(parent),
      m_session(session),
      m_empty(new EmptyMessage),
      m_view(new TimelineView(session)),
      m_launch(new QSpinBox(m_view)) {
    identify(this, "timelinePanel", tr("Timeline"));
    addWidget(m_empty);
    addWidget(m_view);
    setFocusProxy(m_view);

    identify(m_launch, "timelineLaunch", tr("Launch to show"));
    m_launch->setToolTip(tr("Which launch to show. Step below 1 for the one of median length."));
    m_launch->setKeyboardTracking(false);
    m_launch->setPrefix(tr("Launch "));
    m_launch->setSpecialValueText(tr("Median launch"));
    m_launch->setFont(fontOf(TextStyle::Small));
    m_launch->setStyleSheet("QSpinBox { padding: 0 5px; min-height: 0; }");
    m_launch->setGeometry(QRect({}, TimelineView::corner).adjusted(spacing::normal + 1, 4, -spacing::normal, -2));

    connect(m_launch, &QSpinBox::valueChanged, this, &TimelinePanel::chooseLaunch);
    connect(&session.trace, &TraceState::runChanged, this, &TimelinePanel::followRun);
    connect(&session.trace, &TraceState::launchChanged, this, &TimelinePanel::followLaunch);
    followRun();
}

void TimelinePanel::followRun() {
    const bool hasSpans = m_session.trace.run() &&
                          m_session.trace.analysis()->matchedSpans + m_session.trace.analysis()->unmatchedSpans != 0;
    explainAbsence();
    setCurrentIndex(hasSpans ? 1 : 0);
    followLaunch();
}

void TimelinePanel::followLaunch() {
    const LaunchNumbers numbers(m_session);
    const QSignalBlocker quiet(m_launch);
    m_launch->setMaximum(static_cast<int>(numbers.count()));
    m_launch->setValue(m_session.trace.launch() ? static_cast<int>(numbers.numberOf(*m_session.trace.launch())) : 0);
}

void TimelinePanel::chooseLaunch(int number) {
    m_session.trace.selectLaunch(number == 0 ? std::nullopt
                                             : std::optional(LaunchNumbers(m_session).launchNumbered(number)));
}

void TimelinePanel::explainAbsence() {
    const RunPointer& run = m_session.trace.run();
    if (const TracePointer& trace = m_session.document.observed()) {
        const bool isComing = std::ranges::any_of(trace->launches, [&](const ObservedLaunch& launch) {
            return launch.graph == shownGraphOf(m_session) && !launch.spans.empty();
        });
        m_empty->setMessage(isComing ? tr("Working out the times…") : tr("No traced launch"),
                            isComing ? QString()
                                     : tr("This graph was never launched, or only while tracing was off. "
                                          "The Program tab shows all that was timed."));
    } else if (!run) {
        m_empty->setMessage(tr("No run yet"), tr("Press Run to launch the graph on a GPU and see when each node ran, "
                                                 "or open a recording, which needs no GPU."));
    } else if (!run->launches.empty()) {
        m_empty->setMessage(
            tr("No node was timed"),
            tr("Only kernels, memcpys, memsets and host functions are timed, and none ran in these launches."));
    } else if (!run->complete) {
        m_empty->setMessage(tr("No traced launch"), tr("The recording ends before this run's traced launches."));
    } else {
        m_empty->setMessage(tr("Launches cannot be traced here"),
                            qt(run->device.tracingProblem) +
                                tr("\nThe launch time and the buffers are still measured."));
    }
}

} // namespace heddle::ui
