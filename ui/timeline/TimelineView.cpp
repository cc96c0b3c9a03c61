#include "ui/timeline/TimelineView.h"

#include "ui/theme/Text.h"
#include "ui/theme/Widgets.h"
#include "ui/timeline/TimelinePainter.h"
#include "ui/timeline/TimelineText.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

#include <cmath>

namespace heddle::ui {
namespace {

constexpr double zoomStep = 1.35;
constexpr double keyPanPixels = 80;
constexpr double wheelNotch = 120;
constexpr double snapPixels = 6;

bool isTimelineKey(const QKeyEvent& event) {
    constexpr std::array keys{Qt::Key_W, Qt::Key_A, Qt::Key_S, Qt::Key_D, Qt::Key_F, Qt::Key_Left, Qt::Key_Right};
    return event.modifiers() == Qt::NoModifier && std::ranges::count(keys, event.key()) != 0;
}

} // namespace

TimelineView::TimelineView(Session& session, QWidget* parent) : QAbstractScrollArea(parent), m_session(session) {
    identify(this, "timelineView", tr("Timeline"));
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::StrongFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    verticalScrollBar()->setSingleStep(spacing::rowHeight);
    viewport()->setMouseTracking(true);
    connect(&session, &Session::selectionChanged, this, &TimelineView::highlight);
    connect(&session, &Session::hoverChanged, this, &TimelineView::highlight);
    connect(&session, &Session::revealRequested, this, &TimelineView::revealSelection);
    connect(&session, &Session::opened, this, [this] {
        m_scale.fit();
        m_measured.reset();
    });
}

void TimelineView::showLaunch(std::optional<std::size_t> launch) {
    m_timeline = timelineOf(m_session, launch);
    m_scale.setLength(m_timeline.length);
    setAccessibleDescription(m_timeline.tracks.empty() ? QString() : captionOf(m_timeline.tracks.front()));
    arrange();
    highlight();
}

DrawList TimelineView::drawList() const {
    return drawListOf(m_timeline, m_scale, spanArea(), verticalScrollBar()->value());
}

std::optional<Nanoseconds> TimelineView::measured() const {
    return m_measured ? std::optional(std::chrono::abs(m_measured->to - m_measured->from)) : std::nullopt;
}

QRectF TimelineView::spanArea() const {
    return viewport()->rect().adjusted(corner.width(), corner.height(), 0, 0);
}

void TimelineView::arrange() {
    const QRectF area = spanArea();
    m_scale.setPixels(area.left(), area.right() - spacing::margin);
    arrangeRows(m_timeline, area.height());
    verticalScrollBar()->setPageStep(static_cast<int>(area.height()));
    verticalScrollBar()->setRange(0, std::max(0, static_cast<int>(m_timeline.height - area.height())));
}

void TimelineView::highlight() {
    highlightRows(m_timeline, m_session);
    viewport()->update();
}

void TimelineView::revealSelection() {
    const auto row = std::ranges::find_if(m_timeline.rows, [](const Row& each) { return !each.selected.empty(); });
    if (row == m_timeline.rows.end()) {
        return;
    }
    const Span& span = m_timeline.tracks[row->track].spans()[row->lane.spans[row->selected.front()]];
    if (m_scale.xOf(span.end) < m_scale.left() || m_scale.xOf(span.start) > m_scale.right()) {
        m_scale.pan(m_scale.xOf(span.start) - (m_scale.left() + m_scale.right()) / 2);
    }
    const double scroll = verticalScrollBar()->value();
    if (row->top < scroll || row->top + row->height > scroll + spanArea().height()) {
        verticalScrollBar()->setValue(static_cast<int>(row->top - spanArea().height() / 2));
    }
    viewport()->update();
}

NodeId TimelineView::nodeOf(std::size_t track, std::size_t span) const {
    const auto node = m_timeline.tracks[track].spans()[span].node;
    return node ? m_session.nodeOfRun(*m_timeline.tracks[track].run, *node) : NodeId{};
}

NodeId TimelineView::nodeAt(QPointF point) const {
    const DrawList list = drawList();
    const Block* block = spanArea().contains(point) ? list.blockAt(point) : nullptr;
    return block && block->count == 1 ? nodeOf(block->track, block->span) : NodeId{};
}

QString TimelineView::toolTipAt(QPointF point) const {
    if (!spanArea().contains(point)) {
        return {};
    }
    const DrawList list = drawList();
    if (const Block* block = list.blockAt(point)) {
        return toolTipOf(m_timeline, *block);
    }
    const Bracket* bracket = list.bracketAt(point);
    return bracket ? toolTipOf(m_timeline, *bracket) : QString();
}

Nanoseconds TimelineView::snappedTime(QPointF point) const {
    Nanoseconds time = m_scale.timeAt(std::clamp(point.x(), m_scale.left(), m_scale.right()));
    double nearest = snapPixels;
    for (const Block& block : drawList().blocks) {
        if (point.y() < block.box.top() || point.y() > block.box.bottom()) {
            continue;
        }
        const Span& span = m_timeline.tracks[block.track].spans()[block.span];
        for (const Nanoseconds mark : {span.start, block.end, span.trigger.value_or(span.start),
                                       span.waitStart.value_or(span.start), span.waitEnd.value_or(span.start)}) {
            if (const double distance = std::abs(m_scale.xOf(mark) - point.x()); distance < nearest) {
                nearest = distance;
                time = mark;
            }
        }
    }
    return time;
}

void TimelineView::click(QPointF point, bool extends) {
    m_measured.reset();
    const DrawList list = drawList();
    Selection selection{extends ? m_session.selection().nodes : std::set<NodeId>{}};
    if (const NodeId node = nodeAt(point); node && selection.nodes.erase(node) == 0) {
        selection.nodes.insert(node);
    } else if (const Bracket* bracket = list.bracketAt(point)) {
        selection = {.edge = EdgeEnds{nodeOf(0, bracket->overlap.producer), nodeOf(0, bracket->overlap.consumer)}};
    }
    m_session.reveal(std::move(selection));
}

bool TimelineView::event(QEvent* event) {
    if (event->type() == QEvent::ShortcutOverride && isTimelineKey(*static_cast<QKeyEvent*>(event))) {
        event->accept();
        return true;
    }
    return QAbstractScrollArea::event(event);
}

bool TimelineView::viewportEvent(QEvent* event) {
    if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        QToolTip::showText(help->globalPos(), plainToolTip(toolTipAt(help->pos())), viewport());
        return true;
    }
    if (event->type() == QEvent::Leave) {
        m_pointer.reset();
        m_session.hover({});
    }
    return QAbstractScrollArea::viewportEvent(event);
}

void TimelineView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(viewport());
    painter.fillRect(viewport()->rect(), colours().panel);
    if (m_timeline.tracks.empty()) {
        return;
    }
    painter.setRenderHint(QPainter::Antialiasing);
    const QRectF area = spanArea();
    paintAxis(painter, m_scale, area);
    paintDrawList(painter, drawList(), area);
    if (m_session.runIsStale()) {
        paintStaleMarker(painter, area);
    }
    if (m_measured) {
        paintMeasurement(painter, m_scale, area, m_measured->from, m_measured->to);
    }
    if (m_timeline.height + spacing::rowHeight <= area.height()) {
        paintFootnote(painter, area, accessibleDescription(), tr("W S zoom · A D pan · F fits · drag to measure"));
    }
}

void TimelineView::resizeEvent(QResizeEvent* /*event*/) {
    arrange();
}

void TimelineView::wheelEvent(QWheelEvent* event) {
    const QPointF notches = QPointF(event->angleDelta()) / wheelNotch;
    if (event->position().x() < corner.width() || event->modifiers().testFlag(Qt::ShiftModifier)) {
        QScrollBar* bar = verticalScrollBar();
        bar->setValue(bar->value() - qRound((notches.y() + notches.x()) * 2 * bar->singleStep()));
    } else {
        m_scale.pan(-notches.x() * keyPanPixels);
        m_scale.zoom(std::pow(zoomStep, notches.y()), event->position().x());
    }
    viewport()->update();
}

void TimelineView::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if (key == Qt::Key_Escape && m_measured) {
        m_measured.reset();
    } else if (!isTimelineKey(*event)) {
        QAbstractScrollArea::keyPressEvent(event);
    } else if (key == Qt::Key_W || key == Qt::Key_S) {
        const bool pointed = m_pointer && spanArea().contains(*m_pointer);
        m_scale.zoom(key == Qt::Key_W ? zoomStep : 1 / zoomStep, pointed ? m_pointer->x() : spanArea().center().x());
    } else if (key == Qt::Key_F) {
        m_scale.fit();
    } else {
        m_scale.pan(key == Qt::Key_A || key == Qt::Key_Left ? -keyPanPixels : keyPanPixels);
    }
    viewport()->update();
}

void TimelineView::mousePressEvent(QMouseEvent* event) {
    m_pointer = event->position();
    m_press = event->position().x() >= corner.width() - snapPixels ? m_pointer : std::nullopt;
    m_dragging = false;
}

void TimelineView::mouseMoveEvent(QMouseEvent* event) {
    const QPointF point = event->position();
    const QPointF previous = std::exchange(m_pointer, point).value_or(point);
    if (event->buttons().testFlag(Qt::MiddleButton)) {
        m_scale.pan(previous.x() - point.x());
        verticalScrollBar()->setValue(verticalScrollBar()->value() + qRound(previous.y() - point.y()));
    } else if (!m_press || !event->buttons().testFlag(Qt::LeftButton)) {
        m_session.hover(nodeAt(point));
        return;
    } else if (m_dragging || std::abs(point.x() - m_press->x()) >= QApplication::startDragDistance()) {
        const bool continues = std::exchange(m_dragging, true) && m_measured;
        m_measured = Range{continues ? m_measured->from : snappedTime(*m_press), snappedTime(point)};
    }
    viewport()->update();
}

void TimelineView::mouseReleaseEvent(QMouseEvent* event) {
    if (std::exchange(m_press, std::nullopt) && !m_dragging && event->button() == Qt::LeftButton) {
        click(event->position(), event->modifiers().testAnyFlags(Qt::ControlModifier | Qt::ShiftModifier));
    }
    viewport()->update();
}

void TimelineView::mouseDoubleClickEvent(QMouseEvent* event) {
    const DrawList list = drawList();
    if (const Block* block = list.blockAt(event->position())) {
        const Nanoseconds start = m_timeline.tracks[block->track].spans()[block->span].start;
        const Nanoseconds margin = (block->end - start) / 10;
        // A merged block may already fill the view, and fitting it would then do nothing.
        if (block->count > 1 && block->box.width() > spanArea().width() / 4) {
            m_scale.zoom(4, event->position().x());
        } else {
            m_scale.show(start - margin, block->end + margin);
        }
        viewport()->update();
    }
}

} // namespace heddle::ui
