#include "ui/panels/memory/PlanChart.h"

#include "ui/widgets/Text.h"
#include "ui/widgets/TextSize.h"
#include "ui/widgets/Widgets.h"

#include <QPainter>

#include <ranges>

namespace heddle::ui {

PlanChart::PlanChart(SelectionState& selection) : m_selection(selection) {
    identify(this, "planChart", tr("Memory plan"));
    connect(&selection, &SelectionState::changed, this, [this] {
        if (isVisible()) {
            scrollToRow(chosenRow());
            viewport()->update();
        }
    });
}

void PlanChart::showPlan(std::shared_ptr<const PlannedGraph> planned) {
    m_planned = std::move(planned);
    relayout(false);
}

QString PlanChart::sharingText(int row) const {
    constexpr std::size_t maxNamed = 12;
    const auto& allocations = m_planned->plan.allocations;
    const std::vector<std::size_t>& others = allocations[row].sharesWith;
    QStringList names;
    for (const std::size_t other : others | std::views::take(maxNamed)) {
        names << qt(allocations[other].buffer);
    }
    if (others.empty()) {
        return allocations.size() > MemoryPlan::maxNeighbours + 1 ? tr("none nearby") : tr("no other");
    }
    return names.join(", ") + (others.size() > maxNamed ? tr(" and more") : QString());
}

double PlanChart::sharingWidth() const {
    return viewport()->width() < forText(600) ? 0 : forText(200);
}

double PlanChart::xOfStage(double stage) const {
    return gutter() + stage / std::max(m_planned->plan.stages, 1U) * (viewport()->width() - gutter() - sharingWidth());
}

bool PlanChart::isSelected(const PlannedAllocation& allocation) const {
    const Selection& selection = m_selection.get();
    const auto holds = [&](NodeIndex node) { return selection.nodes.contains(m_planned->topology->node(node).id); };
    return selection.buffer == allocation.buffer || holds(allocation.alloc) ||
           (allocation.free && holds(*allocation.free));
}

int PlanChart::chosenRow() const {
    const auto& allocations = m_planned->plan.allocations;
    const auto row = std::ranges::find_if(allocations, [&](const auto& each) { return isSelected(each); });
    return row == allocations.end() ? -1 : static_cast<int>(row - allocations.begin());
}

void PlanChart::choose(int row) {
    const PlannedAllocation& allocation = m_planned->plan.allocations[row];
    Selection selection;
    for (const NodeIndex node : {allocation.alloc, allocation.free.value_or(allocation.alloc)}) {
        if (const NodeId id = m_planned->topology->node(node).id;
            m_selection.document().topology().find(id) != nullptr) {
            selection.nodes.insert(id);
        }
    }
    m_selection.reveal(selection);
}

void PlanChart::paintFrame(QPainter& painter) {
    const MemoryPlan& plan = m_planned->plan;
    const double x = xOfStage(plan.peakStage + 1);
    const double sharing = viewport()->width() - sharingWidth() + spacing::margin;
    const QRectF line(0, 4, viewport()->width(), forText(20));
    const auto part = [&](double left, double width) { return QRectF(left, line.top(), width, line.height()); };
    drawText(painter, part(spacing::margin, gutter() - spacing::margin), tr("Predicted from the graph"),
             TextStyle::Small, colours().dim);
    if (sharingWidth() > 0) {
        drawText(painter, part(sharing, line.width() - sharing), tr("Can share an address with"), TextStyle::Small,
                 colours().dim);
    }
    const QString peak = tr("peak %1").arg(qt(plan.peak));
    const double peakWidth = QFontMetricsF(fontOf(TextStyle::SmallStrong)).horizontalAdvance(peak) + 1;
    const bool hasRoomOnRight = x + 6 + peakWidth < line.width() - sharingWidth();
    drawText(painter, part(hasRoomOnRight ? x + 6 : x - 6 - peakWidth, peakWidth), peak, TextStyle::SmallStrong,
             colours().text);
    painter.setPen(QPen(colours().text, 1, Qt::DashLine));
    painter.drawLine(QPointF(x, 7), QPointF(x, viewport()->height()));
}

void PlanChart::paintRow(QPainter& painter, int row, const QRect& rect) {
    const PlannedAllocation& allocation = m_planned->plan.allocations[row];
    const auto name = [&](NodeIndex node) { return qt(m_planned->topology->node(node).name); };
    if (isSelected(allocation)) {
        painter.fillRect(rect, withAlpha(colours().selection, 0.6));
    }
    const QRectF caption(spacing::margin, rect.top(), gutter() - 2 * spacing::margin, rect.height());
    drawText(painter, caption.adjusted(0, 0, -forText(66), 0), qt(allocation.buffer), TextStyle::SmallStrong,
             colours().text);
    drawText(painter, caption, allocation.buffer.text.empty() ? tr("unknown size") : qt(allocation.size),
             TextStyle::Small, colours().dim, Qt::AlignRight);
    const double left = xOfStage(allocation.firstStage + 0.25);
    const double right = xOfStage(allocation.lastStage + (allocation.free ? 0.75 : 0));
    const QString span = allocation.free ? tr("%1 to %2").arg(name(allocation.alloc), name(*allocation.free))
                                         : tr("from %1, and escapes the graph").arg(name(allocation.alloc));
    drawBar(painter, {left, rect.top() + 4.0, std::max(right - left, 4.0), rect.height() - 8.0},
            allocation.atPeak ? colours().memory : colours().neutral, span);
    const QString sharing = sharingText(row);
    drawText(painter,
             QRectF(rect.right() - sharingWidth() + spacing::margin, rect.top(),
                    std::max(sharingWidth() - spacing::margin, 0.0), rect.height()),
             sharing, TextStyle::Small, allocation.sharesWith.empty() ? colours().dim : colours().text);
    addSpot(rect, tr("%1, %2: %3.%4\nIt can share an address with %5.")
                      .arg(qt(allocation.buffer), qt(allocation.size), span,
                           allocation.atPeak ? tr(" It is part of the peak.") : QString(), sharing));
}

} // namespace heddle::ui
