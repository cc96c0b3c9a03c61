#include "ui/panels/profile/LaunchStrip.h"

#include "ui/model/Observed.h"
#include "ui/timeline/TimeView.h"
#include "ui/timeline/TimelinePanel.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

namespace heddle::ui {
namespace {

using TimedLaunch = std::pair<Ref<ObservedLaunch>, Nanoseconds>;

} // namespace

LaunchStrip::LaunchStrip(Session& session, const Digest& digest, QWidget* parent)
    : QWidget(parent), m_session(session), m_digest(digest) {
    identify(this, "launchStrip", tr("Time of each launch"));
    setFixedHeight(30);
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::PointingHandCursor);
    connect(&digest, &Digest::changed, this, qOverload<>(&QWidget::update));
    connect(&session.trace, &TraceState::launchChanged, this, qOverload<>(&QWidget::update));
}

std::size_t LaunchStrip::barCount() const {
    return std::min<std::size_t>(m_digest.ofGraph().launches.size(), std::max(width() / 3, 1));
}

double LaunchStrip::barWidth() const {
    constexpr double widest = 28;
    return std::min(width() / std::max(static_cast<double>(barCount()), 1.0), widest);
}

std::size_t LaunchStrip::slowestOfBar(std::size_t bar) const {
    const auto& launches = m_digest.ofGraph().launches;
    const auto boundary = [&](std::size_t each) {
        return launches.begin() + static_cast<std::ptrdiff_t>(each * launches.size() / barCount());
    };
    return std::ranges::max_element(boundary(bar), boundary(bar + 1), {}, &TimedLaunch::second) - launches.begin();
}

std::optional<std::size_t> LaunchStrip::launchAt(double x) const {
    const auto bar = static_cast<std::size_t>(std::max(x, 0.0) / barWidth());
    return bar < barCount() ? std::optional(slowestOfBar(bar)) : std::nullopt;
}

std::optional<std::size_t> LaunchStrip::shownPosition() const {
    if (!m_session.trace.run() || m_digest.ofGraph().trace != m_session.document.observed()) {
        return std::nullopt;
    }
    const auto& launches = m_digest.ofGraph().launches;
    const Ref<ObservedLaunch> shown{static_cast<std::uint32_t>(
        m_session.trace.launch().value_or(m_session.trace.launchOfRun(*m_session.trace.analysis()->medianLaunch)))};
    const auto found = std::ranges::lower_bound(launches, shown, {}, &TimedLaunch::first);
    return found != launches.end() && found->first == shown ? std::optional<std::size_t>(found - launches.begin())
                                                            : std::nullopt;
}

void LaunchStrip::pick(std::optional<std::size_t> position) {
    const Digest::OfGraph& digest = m_digest.ofGraph();
    if (position && *position < digest.launches.size() && digest.trace == m_session.document.observed()) {
        m_session.trace.selectLaunch(digest.launches[*position].first.index);
    }
}

bool LaunchStrip::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) {
        return QWidget::event(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    if (const auto position = launchAt(help->x())) {
        const auto& [launch, time] = m_digest.ofGraph().launches[*position];
        QToolTip::showText(help->globalPos(),
                           tr("Launch %1: %2").arg(grouped(LaunchNumbers(m_session).numberOf(launch.index)), qt(time)),
                           this);
    }
    return true;
}

void LaunchStrip::paintEvent(QPaintEvent* /*event*/) {
    const auto& launches = m_digest.ofGraph().launches;
    if (launches.empty()) {
        return;
    }
    QPainter painter(this);
    const Nanoseconds longest = std::max(std::ranges::max(launches, {}, &TimedLaunch::second).second, Nanoseconds(1));
    const auto topOf = [&](Nanoseconds time) {
        return height() - 2 - static_cast<int>((height() - 2) * time / longest);
    };
    const auto shown = shownPosition();
    for (std::size_t bar = 0; bar < barCount(); ++bar) {
        const bool isShown =
            shown && bar * launches.size() / barCount() <= *shown && *shown < (bar + 1) * launches.size() / barCount();
        const int left = qRound(static_cast<double>(bar) * barWidth());
        const int right = qRound(static_cast<double>(bar + 1) * barWidth()) - (barWidth() > 8 ? 2 : 1);
        const int top = topOf(launches[slowestOfBar(bar)].second);
        painter.fillRect(left, top, right - left, height() - top,
                         isShown ? colours().accent : mix(colours().panel, colours().neutral, 0.4));
    }
}

void LaunchStrip::mousePressEvent(QMouseEvent* event) {
    pick(launchAt(event->position().x()));
}

void LaunchStrip::mouseMoveEvent(QMouseEvent* event) {
    pick(launchAt(event->position().x()));
}

void LaunchStrip::keyPressEvent(QKeyEvent* event) {
    if (const auto shown = shownPosition(); shown && (event->key() == Qt::Key_Left || event->key() == Qt::Key_Right)) {
        pick(event->key() == Qt::Key_Left ? *shown - 1 : *shown + 1);
    } else {
        QWidget::keyPressEvent(event);
    }
}

QWidget* makeLaunchPanel(Session& session, const Digest& digest) {
    auto* footer = new QWidget;
    QLabel* caption = makeLabel(LaunchStrip::tr("Each launch"), TextStyle::Small, Role::Dim);
    caption->setFixedWidth(TimeView::corner.width() - spacing::margin);
    QPushButton* slowest = makeButton(LaunchStrip::tr("Slowest launch"), "slowestLaunch", Role::Link);
    slowest->setFont(fontOf(TextStyle::SmallStrong));
    auto* row = rowLayout(footer, {spacing::margin, spacing::tight, spacing::margin, spacing::normal}, 0,
                          {caption, {new LaunchStrip(session, digest), 1}});
    row->addSpacing(spacing::margin);
    row->addWidget(slowest);
    footer->hide();

    const auto times = [&session, &digest] {
        const GraphSummary* summary = digest.whole().trace == session.document.observed() ? digest.summary() : nullptr;
        return summary != nullptr ? summary->times : std::nullopt;
    };
    QObject::connect(&digest, &Digest::changed, footer, [=, &session, &digest] {
        footer->setVisible(digest.ofGraph().launches.size() > 1);
        if (const auto known = times()) {
            slowest->setText(
                LaunchStrip::tr("Slowest: launch %1, %2")
                    .arg(grouped(LaunchNumbers(session).numberOf(known->slowestLaunch.index)), qt(known->longest)));
        }
    });
    QObject::connect(slowest, &QPushButton::clicked, footer, [times, &session] {
        if (const auto known = times()) {
            session.trace.selectLaunch(known->slowestLaunch.index);
        }
    });

    auto* panel = new QWidget;
    auto* timeline = new TimelinePanel(session);
    panel->setFocusProxy(timeline);
    columnLayout(panel, {}, 0, {{timeline, 1}, footer});
    return panel;
}

} // namespace heddle::ui
