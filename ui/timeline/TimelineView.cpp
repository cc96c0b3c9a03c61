#include "ui/timeline/TimelineView.h"

#include "ui/timeline/ColourBar.h"
#include "ui/timeline/Picking.h"
#include "ui/timeline/Rows.h"
#include "ui/timeline/Steering.h"
#include "ui/timeline/TimelinePainter.h"
#include "ui/timeline/TimelineText.h"
#include "ui/widgets/Focus.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/TextSize.h"
#include "ui/widgets/Widgets.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

#include <cmath>

namespace heddle::ui {

TimelineView::TimelineView(Session& session, Shows shows, QWidget* parent)
    : QAbstractScrollArea(parent),
      m_session(session),
      m_shows(shows),
      m_colourBar(new ColourBar(ColourChoice::of(session), m_timeline, this)) {
    const bool isLaunch = shows == Shows::Launch;
    identify(this, isLaunch ? "timelineView" : "programView",
             isLaunch ? tr("Timeline") : tr("Timeline of the whole program"));
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::StrongFocus);
    addFocusRing(this);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    verticalScrollBar()->setSingleStep(spacing::rowHeight);
    viewport()->setMouseTracking(true);
    viewport()->setAttribute(Qt::WA_OpaquePaintEvent);

    connect(&ColourChoice::of(session), &ColourChoice::changed, this, &TimelineView::recolour);
    connect(&theme(), &Theme::changed, this, &TimelineView::arrange, Qt::QueuedConnection);
    connect(&session.trace, &TraceState::runChanged, this, &TimelineView::follow);
    connect(&session.trace, &TraceState::launchChanged, this, [this] {
        follow();
        if (const auto launch = m_session.trace.launch(); launch && program() && !underMouse()) {
            panTo(m_scale, program()->extents[*launch]);
        }
    });
    connect(&session.trace, &TraceState::momentChanged, this, &TimelineView::revealMoment);
    connect(&session.selection, &SelectionState::changed, this, &TimelineView::highlight);
    connect(&session.selection, &SelectionState::hoverChanged, this, &TimelineView::highlight);
    connect(&session.selection, &SelectionState::revealRequested, this, [this] {
        m_mustRevealSelection = true;
        highlight();
    });
    connect(&session.document, &DocumentState::opened, this, [this] {
        if (!m_timeline.tracks.empty() && m_timeline.tracks.front()->trace != m_session.trace.get()) {
            m_timeline = {};
            recolour();
            arrange();
        }
        m_scale.fit();
        m_ruler.clear();
    });
}

QSize TimelineView::corner() {
    return {forText(150), forText(30)};
}

void TimelineView::follow() {
    const TraceState& state = m_session.trace;
    const Source source = m_shows == Shows::Launch ? Source{state.get(), state.run(), state.baseline(), state.launch()}
                                                   : Source{state.get()};
    if (std::exchange(m_source, source) == source) {
        highlight();
    } else if (!isVisible()) {
        m_source = {};
        m_job.cancel();
    } else if (m_shows == Shows::Launch) {
        adopt(launchTimelineOf(state));
    } else {
        m_job.start([trace = source.trace] { return programTimelineOf(trace); },
                    [this](Timeline timeline) { adopt(std::move(timeline)); });
    }
}

void TimelineView::adopt(Timeline timeline) {
    const bool isFirst = m_timeline.rows.empty();
    const bool follows = isFirst || m_scale.showsTheSameAs(m_placed);
    m_timeline = std::move(timeline);
    recolour();
    setAccessibleDescription(m_timeline.rows.empty() ? QString() : captionOf(*m_timeline.tracks.front(), m_session));
    const Nanoseconds moment = program() ? m_session.trace.moment().value_or(Nanoseconds{}) : Nanoseconds{};
    m_scale.setLength(std::max(m_timeline.length, moment));
    arrange();
    if (program() && follows) {
        frameLaunches(m_scale, m_timeline);
        m_placed = m_scale;
    }
    if (program() && program()->hasUnmeasuredGaps()) {
        m_ruler.clear();
    }
    if (isFirst) {
        revealMoment();
    }
    highlight();
}

void TimelineView::recolour() {
    m_timeline.colouring = Colouring(ColourChoice::of(m_session).get(), m_timeline);
    m_colourBar->refresh();
    viewport()->update();
}

void TimelineView::arrange() {
    const int barHeight = m_colourBar->sizeHint().height();
    if (viewportMargins().bottom() != barHeight) {
        setViewportMargins(0, 0, 0, barHeight);
    }
    m_colourBar->setGeometry(viewport()->x(), viewport()->geometry().bottom() + 1, viewport()->width(), barHeight);
    const QRectF area = spanArea();
    m_scale.setPixels(area.left(), area.right() - spacing::margin);
    arrangeRows(m_timeline, area.height());
    verticalScrollBar()->setPageStep(static_cast<int>(area.height()));
    verticalScrollBar()->setRange(0, std::max(0, static_cast<int>(m_timeline.height - area.height())));
}

void TimelineView::highlight() {
    if (!isVisible()) {
        return;
    }
    std::set<NodeId> selected = m_session.selection.get().nodes;
    if (const auto edge = m_session.selection.get().edge) {
        selected.insert({edge->from, edge->to});
    }
    m_timeline.selected = highlightOf(m_timeline, m_session.trace, selected);
    m_timeline.hovered = highlightOf(m_timeline, m_session.trace, {m_session.selection.hovered()});
    if (std::exchange(m_mustRevealSelection, false) && !m_timeline.selected.places.empty()) {
        const auto [index, place] = m_timeline.selected.places.front();
        const Row& row = m_timeline.rows[index];
        panTo(m_scale, row[place].range());
        const double scroll = verticalScrollBar()->value();
        if (row.top < scroll || row.top + row.height > scroll + spanArea().height()) {
            verticalScrollBar()->setValue(static_cast<int>(row.top - spanArea().height() / 2));
        }
    }
    viewport()->update();
}

void TimelineView::revealMoment() {
    if (const auto moment = m_session.trace.moment(); moment && program()) {
        frameMoment(m_scale, m_timeline, *moment);
    }
    viewport()->update();
}

const Track* TimelineView::program() const {
    const Track* track = m_shows == Shows::Program && !m_timeline.tracks.empty() ? m_timeline.tracks[0].get() : nullptr;
    return track != nullptr && track->trace == m_session.trace.get() ? track : nullptr;
}

QRectF TimelineView::spanArea() const {
    return viewport()->rect().adjusted(corner().width(), corner().height(), 0, 0);
}

DrawList TimelineView::drawList() const {
    return drawListOf(m_timeline, m_scale, spanArea(), verticalScrollBar()->value());
}

std::optional<Block> TimelineView::blockAt(QPointF point) const {
    return spanArea().contains(point) ? drawList().blockAt(point) : std::nullopt;
}

void TimelineView::click(QPointF point, bool extends) {
    if (m_shows == Shows::Program && !program()) {
        return;
    }
    const auto block = blockAt(point);
    if (program()) {
        pickLaunch(m_session, block, m_scale.timeAt(point.x()));
    }
    pickNodeOrEdge(m_session, block, drawList().bracketAt(point), extends);
}

bool TimelineView::event(QEvent* event) {
    if (event->type() == QEvent::ShortcutOverride && isSteeringKey(*static_cast<QKeyEvent*>(event))) {
        event->accept();
        return true;
    }
    return QAbstractScrollArea::event(event);
}

bool TimelineView::viewportEvent(QEvent* event) {
    if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        const QString text =
            spanArea().contains(help->pos()) ? toolTipAt(drawList(), help->pos(), m_timeline.colouring) : QString();
        QToolTip::showText(help->globalPos(), plainToolTip(text), viewport());
        return true;
    }
    if (event->type() == QEvent::Leave) {
        m_pointer.reset();
        m_session.selection.hover({});
        viewport()->update();
    }
    return QAbstractScrollArea::viewportEvent(event);
}

void TimelineView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(viewport());
    painter.fillRect(viewport()->rect(), colours().panel);
    painter.setRenderHint(QPainter::Antialiasing);
    if (m_timeline.rows.empty()) {
        painter.setPen(colours().dim);
        painter.drawText(viewport()->rect(), Qt::AlignCenter,
                         m_job.isBusy()             ? tr("Sorting the spans…")
                         : m_shows == Shows::Launch ? tr("Nothing was traced in this launch.")
                         : m_session.document.isReadOnly()
                             ? tr("Nothing has been timed.")
                             : tr("Nothing has been timed. Press Run to see every traced launch here."));
        return;
    }
    const QRectF area = spanArea();
    DrawList list = drawList();
    for (Block& block : list.blocks) {
        block.hovered |= m_pointer && block.box.contains(*m_pointer);
    }
    paintDrawList(painter, list, area);
    if (const auto launch = m_session.trace.launch(); launch && program()) {
        paintChosenLaunch(painter, m_scale, area, program()->extents[*launch]);
    }
    if (const auto moment = m_session.trace.moment(); moment && program()) {
        paintMoment(painter, m_scale, area, *moment);
    }
    if (m_session.trace.runIsStale()) {
        paintStaleMarker(painter, area);
    }
    if (m_ruler.range()) {
        paintMeasurement(painter, m_scale, area, *m_ruler.range());
    }
    if (m_timeline.height + footnoteHeight() <= area.height()) {
        paintFootnote(painter, area, accessibleDescription(), tr("W S zoom · A D pan · F fits · drag to measure"));
    }
}

void TimelineView::wheelEvent(QWheelEvent* event) {
    constexpr double wheelNotch = 120;
    const QPointF notches = QPointF(event->angleDelta()) / wheelNotch;
    if (event->position().x() < corner().width() || event->modifiers().testFlag(Qt::ShiftModifier)) {
        QScrollBar* bar = verticalScrollBar();
        bar->setValue(bar->value() - qRound((notches.y() + notches.x()) * 2 * bar->singleStep()));
    } else {
        steerByWheel(m_scale, notches, event->position().x());
    }
    viewport()->update();
}

void TimelineView::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Escape && m_ruler.range()) {
        m_ruler.clear();
    } else if (isSteeringKey(*event)) {
        const bool pointed = m_pointer && spanArea().contains(*m_pointer);
        steerByKey(m_scale, event->key(), pointed ? m_pointer->x() : spanArea().center().x());
    } else {
        QAbstractScrollArea::keyPressEvent(event);
    }
    viewport()->update();
}

void TimelineView::mousePressEvent(QMouseEvent* event) {
    m_pointer = event->position();
    m_press = event->position().x() >= corner().width() - spacing::normal ? m_pointer : std::nullopt;
    m_ruler.endDrag();
}

void TimelineView::mouseMoveEvent(QMouseEvent* event) {
    const QPointF point = event->position();
    const QPointF previous = std::exchange(m_pointer, point).value_or(point);
    if (event->buttons().testFlag(Qt::MiddleButton)) {
        m_scale.pan(previous.x() - point.x());
        verticalScrollBar()->setValue(verticalScrollBar()->value() + qRound(previous.y() - point.y()));
    } else if (!m_press || !event->buttons().testFlag(Qt::LeftButton) || m_timeline.rows.empty()) {
        m_session.selection.hover(nodeOfBlock(m_session, blockAt(point)));
    } else if (m_ruler.isDragging() || std::abs(point.x() - m_press->x()) >= QApplication::startDragDistance()) {
        m_ruler.drag(*m_press, point, *m_timeline.tracks.front(), drawList(), m_scale);
    }
    viewport()->update();
}

void TimelineView::mouseReleaseEvent(QMouseEvent* event) {
    if (std::exchange(m_press, std::nullopt) && !m_ruler.isDragging() && event->button() == Qt::LeftButton) {
        m_ruler.clear();
        click(event->position(), event->modifiers().testAnyFlags(Qt::ControlModifier | Qt::ShiftModifier));
    }
    viewport()->update();
}

void TimelineView::mouseDoubleClickEvent(QMouseEvent* event) {
    if (const auto block = blockAt(event->position())) {
        zoomInto(m_scale, block->range, event->position().x());
        viewport()->update();
    }
}

} // namespace heddle::ui
