#include "ui/timeline/LaunchStrip.h"

#include "ui/model/Observed.h"
#include "ui/timeline/Rows.h"
#include "ui/timeline/TimelineView.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Focus.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

#include <QLayout>
#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

namespace heddle::ui {

LaunchStrip::LaunchStrip(Session& session)
    : m_session(session), m_slowest(makeButton(tr("Slowest launch"), "slowestLaunch", Role::Link)) {
    identify(this, "launchStrip", tr("Time of each launch"));
    setMinimumHeight(28);
    setFocusPolicy(Qt::StrongFocus);
    addFocusRing(this);
    setCursor(Qt::PointingHandCursor);
    m_slowest->setFont(fontOf(TextStyle::SmallStrong));
    rowLayout(this, {spacing::margin, 0, spacing::margin, 0}, 0,
              {makeLabel(tr("Each launch"), TextStyle::Small, Role::Dim), Spring{1}, m_slowest});
    connect(&session.trace, &TraceState::runChanged, this, &LazyPanel::invalidate);
    connect(&session.trace, &TraceState::launchChanged, this, qOverload<>(&QWidget::update));
    connect(m_slowest, &QPushButton::clicked, this,
            [this] { pick(m_launches.empty() ? Ref<ObservedLaunch>{} : std::ranges::max(m_launches).launch); });
}

void LaunchStrip::refresh() {
    const TracePointer trace = m_session.trace.get();
    const Ref<ObservedGraph> graph = m_session.trace.graph();
    const auto timeLaunches = [trace, graph] {
        std::vector<TimedLaunch> launches;
        for (std::uint32_t index = 0; index < trace->launches.size(); ++index) {
            if (const ObservedLaunch& launch = trace->launches[index]; launch.graph == graph && !launch.spans.empty()) {
                launches.push_back({extentOf(*trace, launch)->length(), {index}});
            }
        }
        return launches;
    };
    m_job.start(timeLaunches, [this, trace, graph](std::vector<TimedLaunch> launches) {
        m_launches = std::move(launches);
        m_trace = trace;
        m_graph = graph;
        if (!m_launches.empty() && isCurrent()) {
            const auto [length, launch] = std::ranges::max(m_launches);
            m_slowest->setText(
                tr("Slowest: launch %1, %2").arg(grouped(LaunchNumbers(m_session).numberOf(launch.index)), qt(length)));
            layout()->activate();
        }
        update();
    });
}

std::vector<LaunchStrip::Bar> LaunchStrip::bars() const {
    constexpr double widestBar = 28;
    const QRect area(QPoint(TimelineView::corner().width(), 2), QPoint(m_slowest->x() - spacing::margin, height() - 7));
    const std::size_t count = std::min<std::size_t>(m_launches.size(), std::max(area.width() / 3, 1));
    if (count == 0) {
        return {};
    }
    const double step = std::min(area.width() / static_cast<double>(count), widestBar);
    const Nanoseconds longest = std::max(std::ranges::max(m_launches).length, Nanoseconds(1));
    const Ref<ObservedLaunch> shown = isCurrent() ? shownLaunchOf(m_session.trace) : Ref<ObservedLaunch>{};
    std::vector<Bar> bars;
    for (std::size_t bar = 0; bar < count; ++bar) {
        const std::span few(m_launches.data() + bar * m_launches.size() / count,
                            m_launches.data() + (bar + 1) * m_launches.size() / count);
        const TimedLaunch slowest = std::ranges::max(few);
        QRect box = area;
        box.setLeft(area.left() + qRound(static_cast<double>(bar) * step));
        box.setRight(area.left() + qRound(static_cast<double>(bar + 1) * step) - 1);
        box.setTop(area.bottom() - 1 - qRound((area.height() - 2) * (1.0 * slowest.length / longest)));
        bars.push_back({box, slowest, few.front().launch <= shown && shown <= few.back().launch});
    }
    return bars;
}

std::optional<LaunchStrip::TimedLaunch> LaunchStrip::launchAt(int x) const {
    const std::vector<Bar> all = bars();
    const auto bar = std::ranges::lower_bound(all, x, {}, [](const Bar& each) { return each.box.right(); });
    return bar != all.end() && isCurrent() ? std::optional(bar->slowest) : std::nullopt;
}

void LaunchStrip::pick(Ref<ObservedLaunch> launch) {
    if (launch && isCurrent()) {
        m_session.trace.selectLaunch(launch.index);
    }
}

bool LaunchStrip::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) {
        return LazyPanel::event(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    if (const auto timed = help->x() >= TimelineView::corner().width() ? launchAt(help->x()) : std::nullopt) {
        const std::size_t number = LaunchNumbers(m_session).numberOf(timed->launch.index);
        QToolTip::showText(help->globalPos(),
                           tr("Launch %1: %2%3")
                               .arg(grouped(number), qt(timed->length),
                                    (*m_session.trace.get())[timed->launch].isInterrupted
                                        ? tr(", interrupted and set aside")
                                        : QString()),
                           this);
    }
    return true;
}

void LaunchStrip::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    for (const Bar& bar : bars()) {
        const bool isInterrupted = isCurrent() && (*m_session.trace.get())[bar.slowest.launch].isInterrupted;
        const QColor& colour = isInterrupted ? colours().warning : colours().neutral;
        painter.fillRect(bar.box.adjusted(0, 0, bar.box.width() > 8 ? -2 : -1, 0),
                         bar.isShown ? colours().accent : mix(colours().panel, colour, 0.3));
    }
}

void LaunchStrip::mousePressEvent(QMouseEvent* event) {
    pick(launchAt(event->pos().x()).value_or(TimedLaunch{}).launch);
}

void LaunchStrip::keyPressEvent(QKeyEvent* event) {
    if (event->key() != Qt::Key_Left && event->key() != Qt::Key_Right) {
        LazyPanel::keyPressEvent(event);
        return;
    }
    const auto shown = std::ranges::find(m_launches, shownLaunchOf(m_session.trace), &TimedLaunch::launch);
    const std::size_t next = shown - m_launches.begin() + (event->key() == Qt::Key_Left ? -1 : 1);
    if (shown != m_launches.end() && next < m_launches.size()) {
        pick(m_launches[next].launch);
    }
}

} // namespace heddle::ui
