#include "ui/timeline/TimelinePanel.h"

#include "ui/model/Observed.h"
#include "ui/timeline/LaunchStrip.h"
#include "ui/timeline/TimelineView.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Focus.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

#include <QSpinBox>

namespace heddle::ui {

TimelinePanel::TimelinePanel(Session& session, QWidget* parent)
    : QStackedWidget(parent),
      m_session(session),
      m_empty(new EmptyMessage),
      m_launch(new QSpinBox),
      m_strip(new LaunchStrip(session)) {
    identify(this, "timelinePanel", tr("Timeline"));
    auto* view = new TimelineView(session, TimelineView::Shows::Launch);
    auto* page = new QWidget;
    columnLayout(page, {}, 0, {{view, 1}, m_strip});
    addWidget(m_empty);
    addWidget(page);
    page->setFocusProxy(view);
    passFocusToPage(this);

    m_launch->setParent(view);
    identify(m_launch, "timelineLaunch", tr("Launch to show"));
    m_launch->setToolTip(tr("Which launch to show. Step below 1 for the one of median length."));
    m_launch->setKeyboardTracking(false);
    m_launch->setPrefix(tr("Launch "));
    m_launch->setSpecialValueText(tr("Median launch"));
    m_launch->setFont(fontOf(TextStyle::Small));
    m_launch->setStyleSheet("QSpinBox { padding: 0 5px; min-height: 0; }");
    const auto place = [this] {
        m_launch->setGeometry(QRect({}, TimelineView::corner()).adjusted(spacing::normal + 1, 4, -spacing::normal, -2));
    };
    place();
    connect(&theme(), &Theme::changed, this, place);

    connect(m_launch, &QSpinBox::valueChanged, this, [&session](int number) {
        session.trace.selectLaunch(number == 0 ? std::nullopt
                                               : std::optional(LaunchNumbers(session).launchNumbered(number)));
    });
    connect(&session.trace, &TraceState::runChanged, this, &TimelinePanel::follow);
    connect(&session.trace, &TraceState::launchChanged, this, &TimelinePanel::follow);
    follow();
}

void TimelinePanel::follow() {
    const TraceState& state = m_session.trace;
    const LaunchNumbers numbers(m_session);
    const QSignalBlocker quiet(m_launch);
    m_launch->setMaximum(static_cast<int>(numbers.count()));
    m_launch->setValue(state.launch() ? static_cast<int>(numbers.numberOf(*state.launch())) : 0);
    m_strip->setVisible(numbers.count() > 1);
    if (state.run() && state.analysis()->matchedSpans + state.analysis()->unmatchedSpans != 0) {
        setCurrentIndex(1);
    } else {
        explainAbsence();
        setCurrentIndex(0);
    }
}

void TimelinePanel::explainAbsence() {
    const RunPointer& run = m_session.trace.run();
    if (!run && m_session.trace.isAnalysing()) {
        m_empty->setMessage(tr("Working out the times…"), {});
    } else if (m_session.document.isReadOnly()) {
        m_empty->setMessage(tr("No traced launch"), tr("This graph was never launched, or only while tracing was off. "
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
