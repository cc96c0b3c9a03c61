#include "ui/timeline/TimelinePanel.h"

#include "ui/theme/Text.h"
#include "ui/theme/Widgets.h"
#include "ui/timeline/TimelineView.h"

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

    identify(m_launch, "timelineLaunch", tr("Launch to show"));
    m_launch->setToolTip(tr("Which traced launch to show. Step below 1 for the one of median length."));
    m_launch->setPrefix(tr("Launch "));
    m_launch->setSpecialValueText(tr("Median launch"));
    m_launch->setFont(fontOf(TextStyle::Small));
    m_launch->setStyleSheet("QSpinBox { padding: 0 5px; min-height: 0; }");
    m_launch->setGeometry(QRect({}, TimelineView::corner).adjusted(spacing::normal + 1, 4, -spacing::normal, -2));

    connect(m_launch, &QSpinBox::valueChanged, this, &TimelinePanel::showChosenLaunch);
    connect(&session, &Session::runChanged, this, &TimelinePanel::followRun);
    connect(&session, &Session::opened, this, [this] { m_launch->setValue(0); });
    followRun();
}

void TimelinePanel::followRun() {
    const RunPointer& run = m_session.run();
    const bool hasSpans = run && m_session.analysis()->matchedSpans + m_session.analysis()->unmatchedSpans != 0;
    if (!run) {
        m_empty->setMessage(tr("No run yet"), tr("Press Run to launch the graph on a GPU and see when each node ran, "
                                                 "or open a recording, which needs no GPU."));
    } else if (!run->launches.empty()) {
        m_empty->setMessage(tr("Nothing left a span"),
                            tr("Only kernels, copies, sets and host functions do, and none ran in these launches."));
    } else if (!run->complete) {
        m_empty->setMessage(tr("No traced launch"), tr("The recording ends before this run's traced launches."));
    } else {
        m_empty->setMessage(tr("Launches cannot be traced here"),
                            qt(run->device.tracingProblem) +
                                tr("\nThe launch time and the buffers are still measured."));
    }
    setCurrentIndex(hasSpans ? 1 : 0);
    const QSignalBlocker quiet(m_launch);
    m_launch->setMaximum(run ? static_cast<int>(run->launches.size()) : 0);
    showChosenLaunch();
}

void TimelinePanel::showChosenLaunch() {
    m_view->showLaunch(m_launch->value() == 0 ? std::nullopt : std::optional<std::size_t>(m_launch->value() - 1));
}

} // namespace heddle::ui
