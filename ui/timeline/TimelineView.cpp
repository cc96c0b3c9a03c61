#include "ui/timeline/TimelineView.h"

#include "ui/timeline/Rows.h"
#include "ui/timeline/TimelinePainter.h"
#include "ui/timeline/TimelineText.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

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

TimelineView::TimelineView(Session& session, Shows shows, QWidget* parent)
    : QAbstractScrollArea(parent), m_session(session), m_shows(shows) {
    const bool isLaunch = shows == Shows::Launch;
    identify(this, isLaunch ? "timelineView" : "programView",
             isLaunch ? tr("Timeline") : tr("Timeline of the whole program"));
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::StrongFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    verticalScrollBar()->setSingleStep(spacing::rowHeight);
    viewport()->setMouseTracking(true);
    viewport()->setAttribute(Qt::WA_OpaquePaintEvent);

    connect(&session.trace, &TraceState::runChanged, this, &TimelineView::follow);
    connect(&session.trace, &TraceState::launchChanged, this, [this] {
        follow();
        if (const auto launch = m_session.trace.launch(); launch && program() && !underMouse()) {
            reveal(program()->extents[*launch]);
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
            arrange();
        }
        m_scale.fit();
        m_measured.reset();
    });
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
    setAccessibleDescription(m_timeline.rows.empty() ? QString() : captionOf(*m_timeline.tracks.front(), m_session));
    const Nanoseconds moment = program() ? m_session.trace.moment().value_or(Nanoseconds{}) : Nanoseconds{};
    m_scale.setLength(std::max(m_timeline.length, moment));
    arrange();
    if (program() && follows) {
        // Most of a program's life is often its start, in which the GPU does little.
        const auto& launches = program()->extents;
        m_scale.show(launches.empty()
                         ? TimeRange{{}, m_timeline.length}
                         : TimeRange{launches[0].start, std::ranges::max(launches, {}, &TimeRange::end).end},
                     1.0 / 30);
        m_placed = m_scale;
    }
    if (program() && program()->hasUnmeasuredGaps()) {
        m_measured.reset();
    }
    if (isFirst) {
        revealMoment();
    }
    highlight();
}

void TimelineView::arrange() {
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
        reveal(row[place].range());
        const double scroll = verticalScrollBar()->value();
        if (row.top < scroll || row.top + row.height > scroll + spanArea().height()) {
            verticalScrollBar()->setValue(static_cast<int>(row.top - spanArea().height() / 2));
        }
    }
    viewport()->update();
}

/// Pans, if none of the range is in view.
void TimelineView::reveal(TimeRange range) {
    if (m_scale.xOf(range.end) < m_scale.left() || m_scale.xOf(range.start) > m_scale.right()) {
        m_scale.pan(m_scale.xOf(range.start) - (m_scale.left() + m_scale.right()) / 2);
    }
}

/// It shows the moment among the two launches on either side.
void TimelineView::revealMoment() {
    if (const auto moment = m_session.trace.moment(); moment && program()) {
        // A program's exit, for one, comes after its last span.
        m_scale.setLength(std::max(m_timeline.length, *moment + *moment / 100));
        const auto& extents = program()->extents;
        const auto next = std::ranges::find_if(extents, [&](TimeRange each) { return each.start > *moment; });
        const Nanoseconds before = next - extents.begin() >= 2 ? *moment - next[-2].start : Nanoseconds::max();
        const Nanoseconds after = extents.end() - next >= 2 ? next[1].end - *moment : Nanoseconds::max();
        const Nanoseconds reach = std::min({before, after, m_timeline.length / 40}) * 2 + std::chrono::microseconds(10);
        m_scale.show({*moment - reach, *moment + reach}, 0);
    }
    viewport()->update();
}

const Track* TimelineView::program() const {
    const Track* track = m_shows == Shows::Program && !m_timeline.tracks.empty() ? m_timeline.tracks[0].get() : nullptr;
    return track != nullptr && track->trace == m_session.trace.get() ? track : nullptr;
}

QRectF TimelineView::spanArea() const {
    return viewport()->rect().adjusted(corner.width(), corner.height(), 0, 0);
}

DrawList TimelineView::drawList() const {
    return drawListOf(m_timeline, m_scale, spanArea(), verticalScrollBar()->value());
}

std::optional<Block> TimelineView::blockAt(QPointF point) const {
    return spanArea().contains(point) ? drawList().blockAt(point) : std::nullopt;
}

NodeId TimelineView::nodeOf(Entry entry) const {
    const TraceState& state = m_session.trace;
    const bool isShown = entry.track->run || (program() && entry.graph() == state.graph());
    if (!entry.node() || !isShown) {
        return {};
    }
    // A graph that has just come on show has no run until it is analysed.
    const RunPointer& run = entry.track->run ? entry.track->run : state.run();
    if (!run) {
        return entry.node()->id;
    }
    // What a call launches is not in the document, so the call stands for it.
    for (std::optional index = entry.gpuSpan()->node.index; index; index = run->topology.parentOf(*index)) {
        if (const Node* node = m_session.document.topology().find(state.nodeOfRun(*run, *index))) {
            return *index == entry.gpuSpan()->node.index || node->kind() == Kind::Call ? node->id : NodeId{};
        }
    }
    return {};
}

/// It snaps to the spans, triggers and waits in the row under the point.
Nanoseconds TimelineView::snappedTime(QPointF point) const {
    Nanoseconds time = m_scale.timeAt(std::clamp(point.x(), m_scale.left(), m_scale.right()));
    double nearest = snapPixels;
    for (const Block& block : drawList().blocks) {
        if (point.y() < block.box.top() || point.y() > block.box.bottom()) {
            continue;
        }
        const PdlStamps stamps = block.entry().stamps();
        const Nanoseconds start = block.range.start;
        for (const Nanoseconds mark : {start, block.range.end, stamps.trigger.value_or(start),
                                       stamps.waitStart.value_or(start), stamps.waitEnd.value_or(start)}) {
            if (const double distance = std::abs(m_scale.xOf(mark) - point.x()); distance < nearest) {
                nearest = distance;
                time = mark;
            }
        }
    }
    return time;
}

/// Where the time between launches was not measured, the range stays within the launch nearest to its start.
void TimelineView::measureTo(QPointF point) {
    const Nanoseconds from = m_dragStart ? *m_dragStart : m_dragStart.emplace(snappedTime(*m_press));
    const Nanoseconds to = snappedTime(point);
    m_measured = {std::min(from, to), std::max(from, to)};
    if (const Track& track = *m_timeline.tracks.front(); track.hasUnmeasuredGaps()) {
        const auto [start, end] = std::ranges::min(
            track.extents, {}, [&](TimeRange launch) { return std::max(launch.start - from, from - launch.end); });
        m_measured = {std::clamp(m_measured->start, start, end), std::clamp(m_measured->end, start, end)};
    }
}

void TimelineView::click(QPointF point, bool extends) {
    if (m_shows == Shows::Program && !program()) {
        return;
    }
    const auto block = blockAt(point);
    if (program()) {
        Ref<ObservedLaunch> launch;
        if (block) {
            const std::size_t under = block->row->firstEndingAfter(m_scale.timeAt(point.x()));
            launch = (*block->row)[std::clamp(under, block->first, block->first + block->count - 1)].launch();
        }
        m_session.trace.selectLaunch(launch ? std::optional<std::size_t>(launch.index) : std::nullopt);
    }
    Selection selection{extends ? m_session.selection.get().nodes : std::set<NodeId>{}};
    const NodeId node = block && block->count == 1 ? nodeOf(block->entry()) : NodeId{};
    if (node && selection.nodes.erase(node) == 0) {
        selection.nodes.insert(node);
    } else if (const auto bracket = drawList().bracketAt(point)) {
        selection = {.edge = EdgeEnds{nodeOf(bracket->producer), nodeOf(bracket->consumer)}};
    }
    m_session.selection.reveal(std::move(selection));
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
        const auto block = blockAt(help->pos());
        const auto bracket = spanArea().contains(help->pos()) ? drawList().bracketAt(help->pos()) : std::nullopt;
        const QString text = block ? toolTipOf(*block) : bracket ? toolTipOf(*bracket) : QString();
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
    if (m_measured) {
        paintMeasurement(painter, m_scale, area, *m_measured);
    }
    if (m_timeline.height + spacing::rowHeight <= area.height()) {
        paintFootnote(painter, area, accessibleDescription(), tr("W S zoom · A D pan · F fits · drag to measure"));
    }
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
    m_dragStart.reset();
}

void TimelineView::mouseMoveEvent(QMouseEvent* event) {
    const QPointF point = event->position();
    const QPointF previous = std::exchange(m_pointer, point).value_or(point);
    if (event->buttons().testFlag(Qt::MiddleButton)) {
        m_scale.pan(previous.x() - point.x());
        verticalScrollBar()->setValue(verticalScrollBar()->value() + qRound(previous.y() - point.y()));
    } else if (!m_press || !event->buttons().testFlag(Qt::LeftButton) || m_timeline.rows.empty()) {
        const auto block = blockAt(point);
        m_session.selection.hover(block && block->count == 1 ? nodeOf(block->entry()) : NodeId{});
    } else if (m_dragStart || std::abs(point.x() - m_press->x()) >= QApplication::startDragDistance()) {
        measureTo(point);
    }
    viewport()->update();
}

void TimelineView::mouseReleaseEvent(QMouseEvent* event) {
    if (std::exchange(m_press, std::nullopt) && !m_dragStart && event->button() == Qt::LeftButton) {
        m_measured.reset();
        click(event->position(), event->modifiers().testAnyFlags(Qt::ControlModifier | Qt::ShiftModifier));
    }
    viewport()->update();
}

void TimelineView::mouseDoubleClickEvent(QMouseEvent* event) {
    if (const auto block = blockAt(event->position())) {
        // A block may already fill the view, and fitting it would then do nothing.
        if (m_scale.xOf(block->range.end) - m_scale.xOf(block->range.start) > spanArea().width() * 0.8) {
            m_scale.zoom(4, event->position().x());
        } else {
            m_scale.show(block->range, 0.1);
        }
        viewport()->update();
    }
}

} // namespace heddle::ui
