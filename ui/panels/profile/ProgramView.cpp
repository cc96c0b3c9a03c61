#include "ui/panels/profile/ProgramView.h"

#include "ui/canvas/Drawing.h"
#include "ui/model/LatestJob.h"
#include "ui/model/Observed.h"
#include "ui/timeline/Merging.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

#include <QScrollBar>

namespace heddle::ui {
namespace {

std::pair<Nanoseconds, Nanoseconds> sidesOf(const TimeScale& scale) {
    return {scale.timeAt(scale.left()), scale.timeAt(scale.right())};
}

} // namespace

ProgramView::ProgramView(Session& session, QWidget* parent)
    : TimeView(parent), m_session(session), m_job(new LatestJob(this)) {
    identify(this, "programView", tr("Timeline of the whole program"));
    connect(&session.trace, &TraceState::loaded, this, &ProgramView::follow);
    connect(&session.document, &DocumentState::opened, this, [this] {
        m_program = {};
        m_painter.forget();
        forgetMeasurement();
        arrange();
        viewport()->update();
    });
    connect(&session.trace, &TraceState::launchChanged, this, &ProgramView::revealLaunch);
    connect(&session.trace, &TraceState::momentChanged, this, &ProgramView::revealMoment);
    connect(&session.selection, &SelectionState::changed, viewport(), qOverload<>(&QWidget::update));
    connect(&session.selection, &SelectionState::hoverChanged, viewport(), qOverload<>(&QWidget::update));
}

bool ProgramView::isBusy() const {
    return m_job->isBusy();
}

void ProgramView::showEvent(QShowEvent* /*event*/) {
    follow();
}

void ProgramView::follow() {
    if (isVisible() && m_session.document.observed() && !isCurrent()) {
        m_job->start([trace = m_session.document.observed()] { return programLanesOf(trace); },
                     [this](ProgramLanes program) { adopt(std::move(program)); });
    } else {
        m_job->cancel();
    }
}

void ProgramView::adopt(ProgramLanes program) {
    const bool isFirst = isEmpty();
    const bool follows = isFirst || m_placed == sidesOf(scale());
    m_program = std::move(program);
    m_painter.forget();
    editScale().setLength(std::max(m_program.length, m_session.trace.moment().value_or(Nanoseconds{})));
    arrange();
    if (follows) {
        showLaunches();
    }
    if (isFirst) {
        revealMoment();
    }
    viewport()->update();
}

/// Most of a program's life is often its start, in which the GPU does little.
void ProgramView::showLaunches() {
    if (m_program.extents.empty()) {
        editScale().fit();
    } else {
        const Nanoseconds start = m_program.extents.front().start;
        const Nanoseconds end = std::ranges::max(m_program.extents, {}, &TimeRange::end).end;
        editScale().show(start - (end - start) / 30, end + (end - start) / 30);
    }
    m_placed = sidesOf(scale());
}

void ProgramView::revealLaunch() {
    if (isCurrent() && m_session.trace.launch() && !underMouse()) {
        const TimeRange extent = m_program.extents[*m_session.trace.launch()];
        bringIntoView({extent.start, extent.end});
    }
    viewport()->update();
}

/// It shows the moment among the two launches on either side.
void ProgramView::revealMoment() {
    if (const auto moment = m_session.trace.moment(); moment && isCurrent()) {
        // A program's exit, for one, comes after its last span.
        editScale().setLength(std::max(m_program.length, *moment + *moment / 100));
        const auto& extents = m_program.extents;
        const auto next = std::ranges::find_if(extents, [&](TimeRange each) { return each.start > *moment; });
        const Nanoseconds before = next - extents.begin() >= 2 ? *moment - next[-2].start : Nanoseconds::max();
        const Nanoseconds after = extents.end() - next >= 2 ? next[1].end - *moment : Nanoseconds::max();
        const Nanoseconds reach = std::min({before, after, m_program.length / 40}) * 2 + std::chrono::microseconds(10);
        editScale().show(*moment - reach, *moment + reach);
    }
    viewport()->update();
}

double ProgramView::arrangeRowsIn(double room) {
    constexpr std::uint32_t maxLabelledBranches = 3;
    const double tall = static_cast<double>(m_program.lanes.size()) * 30 < room ? 24 : 18;
    double y = 0;
    m_bands.clear();
    for (const ProgramLane& lane : m_program.lanes) {
        const bool isThin = lane.content != LaneContent::HostSpans && lane.depth >= maxLabelledBranches;
        y += lane.depth == 0 ? tall / 6 : 0;
        m_bands.push_back({y, isThin ? 4 : tall});
        y += m_bands.back().height + 1;
    }
    return y;
}

QRectF ProgramView::rowOf(std::size_t lane) const {
    const QRectF area = spanArea();
    return {area.left(), area.top() + m_bands[lane].top - verticalScrollBar()->value(), area.width(),
            m_bands[lane].height};
}

std::size_t ProgramView::firstLaneBelow(double y) const {
    const double scrolled = y - spanArea().top() + verticalScrollBar()->value();
    return std::ranges::partition_point(m_bands, [&](Band band) { return band.top + band.height < scrolled; }) -
           m_bands.begin();
}

std::vector<ProgramBlock> ProgramView::blocksOfLane(std::size_t lane) const {
    return blocksOf(m_program, m_program.lanes[lane], scale(), rowOf(lane));
}

std::vector<ProgramBlock> ProgramView::blocksBeside(QPointF point) const {
    const std::size_t lane = firstLaneBelow(point.y());
    const bool isOnLane = spanArea().contains(point) && lane < m_bands.size() && rowOf(lane).top() <= point.y();
    return isOnLane ? blocksOfLane(lane) : std::vector<ProgramBlock>();
}

std::optional<ProgramBlock> ProgramView::programBlockAt(QPointF point) const {
    const std::vector<ProgramBlock> blocks = blocksBeside(point);
    const auto distance = [&](const ProgramBlock& block) {
        return std::max({block.box.left() - point.x(), point.x() - block.box.right(), 0.0});
    };
    const auto nearest = std::ranges::min_element(blocks, {}, distance);
    return nearest != blocks.end() && distance(*nearest) <= narrowestSpan ? std::optional(*nearest) : std::nullopt;
}

QString ProgramView::toolTipAt(QPointF point) const {
    const auto block = programBlockAt(point);
    if (!block || block->count == 1) {
        return block ? toolTipOf(m_program, block->entry) : QString();
    }
    return tr("%1\n%2, from %3\nDouble-click to zoom in")
        .arg(countOf(block->count, nounOf(*m_program.trace, block->entry)), qt(block->range.length()),
             qt(block->range.start));
}

std::vector<Nanoseconds> ProgramView::marksNear(QPointF point) const {
    std::vector<Nanoseconds> marks;
    for (const ProgramBlock& block : blocksBeside(point)) {
        marks.insert(marks.end(), {block.range.start, block.range.end});
    }
    return marks;
}

std::optional<TimeView::Range> ProgramView::blockAt(QPointF point) const {
    const auto block = programBlockAt(point);
    return block ? std::optional(Range{block->range.start, block->range.end}) : std::nullopt;
}

NodeId ProgramView::nodeOf(const ProgramBlock& block) const {
    if (block.count > 1 || block.entry.content != LaneContent::GpuSpans || !isCurrent()) {
        return {};
    }
    const GpuSpan& span = m_program.trace->spans[block.entry.index];
    const bool isShown = span.node && span.launch && (*m_program.trace)[span.launch].graph == shownGraphOf(m_session);
    return isShown ? m_session.document.topology().node(span.node.index).id : NodeId{};
}

void ProgramView::click(QPointF point, bool /*extends*/) {
    auto block = programBlockAt(point);
    if (!isCurrent()) {
        return;
    }
    if (block && block->count > 1) {
        const ProgramLane& lane = m_program.lanes[firstLaneBelow(point.y())];
        const Nanoseconds time = std::min(scale().timeAt(point.x()), block->range.end - Nanoseconds(1));
        block->entry.index = lane.entries[ProgramLaneSpans{m_program, lane}.firstEndingAfter(time)];
    }
    const Ref<ObservedLaunch> launch = block ? launchOf(*m_program.trace, block->entry) : Ref<ObservedLaunch>{};
    m_session.trace.selectLaunch(launch ? std::optional<std::size_t>(launch.index) : std::nullopt);
    const NodeId node = block ? nodeOf(*block) : NodeId{};
    m_session.selection.reveal(node ? Selection{.nodes = {node}} : Selection{});
}

void ProgramView::hover(std::optional<QPointF> point) {
    m_hovered = point;
    const auto block = point ? programBlockAt(*point) : std::nullopt;
    m_session.selection.hover(block ? nodeOf(*block) : NodeId{});
    viewport()->update();
}

void ProgramView::paintLane(QPainter& painter, std::size_t lane) {
    const QRectF row = rowOf(lane);
    const bool marksNodes = m_session.selection.hovered() || !m_session.selection.get().nodes.empty();
    for (const ProgramBlock& block : blocksOfLane(lane)) {
        m_painter.paint(painter, *m_program.trace, block, row);
        const NodeId node = marksNodes ? nodeOf(block) : NodeId{};
        if ((node && node == m_session.selection.hovered()) || (m_hovered && block.box.contains(*m_hovered))) {
            painter.fillRect(block.box, withAlpha(colours().text, 0.2));
        }
        if (node && m_session.selection.get().nodes.contains(node)) {
            painter.fillRect(QRectF(block.box.left(), row.bottom() - 3, block.box.width(), 3).toRect(), colours().text);
        }
    }
}

void ProgramView::paintMoment(QPainter& painter) const {
    const QRectF area = spanArea();
    const auto x = [&](Nanoseconds time) { return std::clamp(scale().xOf(time), area.left() - 9, area.right() + 9); };
    if (const auto launch = m_session.trace.launch()) {
        const TimeRange extent = m_program.extents[*launch];
        const QRect band =
            QRectF(x(extent.start), area.top(), std::max(x(extent.end) - x(extent.start), 2.0), area.height()).toRect();
        painter.fillRect(band, withAlpha(colours().accent, 0.1));
        painter.fillRect(QRect(band.left(), band.top() - 3, band.width(), 3), colours().accent);
    }
    if (const auto moment = m_session.trace.moment()) {
        const QPointF tip(std::round(x(*moment)), area.top());
        painter.fillRect(QRectF(tip.x() - 1, tip.y(), 2, area.height()), colours().text);
        painter.setPen(Qt::NoPen);
        painter.setBrush(colours().text);
        painter.drawPolygon(QPolygonF({tip + QPointF(0, 1), tip + QPointF(-6, -7), tip + QPointF(6, -7)}));
    }
}

void ProgramView::paintRows(QPainter& painter) {
    if (isEmpty()) {
        drawCaption(painter, viewport()->rect(), isBusy() ? tr("Sorting the spans…") : tr("Nothing has been timed."),
                    fontOf(TextStyle::Body), colours().dim, Qt::AlignHCenter);
        return;
    }
    const QRectF area = spanArea();
    for (std::size_t lane = firstLaneBelow(area.top()); lane < m_bands.size() && rowOf(lane).top() < area.bottom();
         ++lane) {
        const bool isHeading = m_program.lanes[lane].content == LaneContent::Heading;
        QRectF label = rowOf(lane);
        label.setLeft(0);
        painter.setClipRect(area.adjusted(-area.left(), 0, 0, 0).toRect());
        if (isHeading) {
            painter.fillRect(label.toRect(), mix(colours().panel, colours().line, 0.35));
        } else {
            label.setRight(area.left());
        }
        drawCaption(painter, label.adjusted(spacing::margin, 0, -spacing::tight, 0), m_program.lanes[lane].label,
                    fontOf(isHeading ? TextStyle::SmallStrong : TextStyle::Small),
                    isHeading ? colours().text : colours().dim);
        painter.setClipRect(area.toRect());
        paintLane(painter, lane);
    }
    painter.setClipRect(area.adjusted(0, -area.top(), 0, 0).toRect());
    if (isCurrent()) {
        paintMoment(painter);
    }
    painter.setClipping(false);
    paintFootnoteIfRoom(
        painter, tr("%1 on the GPU · %2 on the host")
                     .arg(countOf(m_program.trace->spans.size(), "span"), grouped(m_program.trace->hostSpans.size())));
}

} // namespace heddle::ui
