#include "ui/panels/memory/OwnerChart.h"

#include "engine/analysis/WhyAlive.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/TextSize.h"
#include "ui/widgets/Widgets.h"

#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>

namespace heddle::ui {
namespace {

int ownerBarHeight() {
    return forText(17);
}

int ownerLaneHeight() {
    return ownerBarHeight() + 3;
}

constexpr int rowPadding = 5;
constexpr std::size_t maxLanesOfKind = 3;
constexpr double narrowestBar = 5;

QColor ownerColour(OwnerKind kind) {
    switch (kind) {
    case OwnerKind::Graph:
        return colours().neutral;
    case OwnerKind::Clone:
        return colours().host;
    case OwnerKind::ChildCopy:
        return colours().set;
    case OwnerKind::Executable:
        return colours().accent;
    case OwnerKind::Launch:
        return colours().copy;
    }
    return {};
}

Nanoseconds endOfHold(const History::Hold& hold) {
    return hold.end.value_or(Nanoseconds::max());
}

} // namespace

OwnerChart::OwnerChart(Session& session, Runner& runner, StepAxis& axis) : StepChart(session, runner, axis) {
    identify(this, "holderChart", tr("Attachments (user objects) and their owners"));
    viewport()->setMouseTracking(true);
    connect(&session.selection, &SelectionState::changed, this, [this] {
        m_chosen.reset();
        viewport()->update();
    });
    connect(&session.selection, &SelectionState::hoverChanged, viewport(), qOverload<>(&QWidget::update));
}

void OwnerChart::refresh(const QString& filter, bool hidesReleased) {
    const auto matches = [&](const auto& name) { return qt(name).contains(filter, Qt::CaseInsensitive); };
    std::map<NodeName, AttachmentId> firstOfNode;
    std::vector<std::pair<AttachmentId, AttachmentId>> order;
    for (const auto& [id, attachment] : history().attachments()) {
        const AttachmentId first = firstOfNode.try_emplace(attachment.made.node, id).first->second;
        if (!(hidesReleased && attachment.released) && (filter.isEmpty() || matches(attachment.made.node) ||
                                                        std::ranges::any_of(attachment.made.buffers, matches))) {
            order.emplace_back(first, id);
        }
    }
    std::ranges::sort(order);
    m_rows.clear();
    std::ranges::transform(order, std::back_inserter(m_rows), [](const auto& entry) { return entry.second; });
    m_layouts.clear();
    m_chosen = chosen();
    const bool isAnotherHistory = !hasCurrentRows();
    const bool isAnotherFilter = std::exchange(m_filter, filter) != filter;
    const AttachmentId newest = m_rows.empty() ? AttachmentId{} : std::ranges::max(m_rows);
    const bool hasGrown = std::exchange(m_newest, newest) < newest;
    adoptHistory();
    if (isAnotherHistory) {
        const auto isInView = [this](AttachmentId id) {
            const auto released = history().attachments().at(id).released;
            return !released || xOf(*released) >= gutter();
        };
        verticalScrollBar()->setValue(static_cast<int>(std::ranges::find_if(m_rows, isInView) - m_rows.begin()));
    } else if (isAnotherFilter) {
        const auto named = std::ranges::find_if(
            m_rows, [&](AttachmentId id) { return qt(history().attachments().at(id).made.node) == filter; });
        verticalScrollBar()->setValue(named != m_rows.end() ? static_cast<int>(named - m_rows.begin()) : 0);
    } else if (hasGrown && isSelected(newest)) {
        scrollToRow(static_cast<int>(std::ranges::find(m_rows, newest) - m_rows.begin()));
    }
}

QString OwnerChart::provenance() const {
    return workbench().origin() == Workbench::Origin::Inferred ? tr("Owners inferred from the program's calls")
                                                               : StepChart::provenance();
}

const OwnerChart::Layout& OwnerChart::layoutOf(AttachmentId attachment) const {
    const auto [entry, isNew] = m_layouts.try_emplace(attachment);
    Layout& layout = entry->second;
    if (!isNew) {
        return layout;
    }
    std::map<OwnerKind, std::vector<History::Hold>> byKind;
    for (const History::Hold& hold : history().holdsOf(attachment)) {
        byKind[history().owners().at(hold.owner).made.kind].push_back(hold);
    }
    for (const auto& [kind, holds] : byKind) {
        std::vector<Nanoseconds> ends;
        for (const History::Hold& hold : holds) {
            auto lane = std::ranges::find_if(ends, [&](Nanoseconds end) { return end <= hold.start; });
            if (lane == ends.end()) {
                lane = ends.size() < maxLanesOfKind ? ends.insert(lane, hold.start) : std::prev(lane);
            }
            *lane = std::max(*lane, endOfHold(hold));
            layout.bars.push_back({hold, layout.lanes + static_cast<int>(lane - ends.begin())});
        }
        layout.lanes += static_cast<int>(ends.size());
    }
    return layout;
}

int OwnerChart::rowHeight(int row) const {
    return std::max(layoutOf(m_rows[row]).lanes, 2) * ownerLaneHeight() + 2 * rowPadding -
           (ownerLaneHeight() - ownerBarHeight());
}

NodeId OwnerChart::nodeOf(AttachmentId attachment) const {
    const auto index = session().document.topology().indexOf(history().attachments().at(attachment).made.node);
    return index ? session().document.topology().node(*index).id : NodeId{};
}

bool OwnerChart::isSelected(AttachmentId attachment) const {
    const Selection& selection = session().selection.get();
    const std::vector<BufferName>& buffers = history().attachments().at(attachment).made.buffers;
    return selection.nodes.contains(nodeOf(attachment)) ||
           (selection.buffer && std::ranges::count(buffers, *selection.buffer) > 0);
}

void OwnerChart::revealSelection() {
    if (rowCount() == 0 || m_chosen) {
        return;
    }
    auto row = std::ranges::find_if(
        m_rows, [&](AttachmentId id) { return !history().attachments().at(id).released && isSelected(id); });
    row = row != m_rows.end() ? row : std::ranges::find_if(m_rows, [&](AttachmentId id) { return isSelected(id); });
    scrollToRow(static_cast<int>(row - m_rows.begin()));
}

void OwnerChart::choose(int row) {
    const AttachmentId attachment = m_rows[row];
    const NodeId node = nodeOf(attachment);
    session().selection.select(node ? Selection{.nodes = {node}} : Selection{});
    m_chosen = attachment;
    if (const auto released = history().attachments().at(attachment).released) {
        revealTime(*released);
    }
    viewport()->update();
    emit chosenChanged();
}

int OwnerChart::chosenRow() const {
    const auto row = std::ranges::find(m_rows, m_chosen.value_or(AttachmentId{}));
    return row == m_rows.end() ? -1 : static_cast<int>(row - m_rows.begin());
}

void OwnerChart::mouseMoveEvent(QMouseEvent* event) {
    StepChart::mouseMoveEvent(event);
    const int row = rowAt(event->pos());
    session().selection.hover(row < 0 ? NodeId{} : nodeOf(m_rows[row]));
}

void OwnerChart::leaveEvent(QEvent* /*event*/) {
    session().selection.hover({});
}

void OwnerChart::paintRow(QPainter& painter, int row, const QRect& rect) {
    const AttachmentId id = m_rows[row];
    const History::Attachment& attachment = history().attachments().at(id);
    if (m_chosen ? m_chosen == id : isSelected(id)) {
        painter.fillRect(rect, withAlpha(colours().selection, 0.4));
    } else if (session().selection.hovered() && session().selection.hovered() == nodeOf(id)) {
        painter.fillRect(rect, withAlpha(colours().text, 0.04));
    }
    painter.fillRect(QRectF(0, rect.top(), rect.width(), 1), withAlpha(colours().line, 0.5));
    const QRectF caption(spacing::margin, rect.top() + rowPadding, gutter() - spacing::margin - spacing::normal,
                         ownerBarHeight());
    const QString title = qt(titleOf(attachment.made));
    const QString contents = qt(contentsOf(attachment.made));
    const QString holds = contents.isEmpty() ? contents : tr("holds %1").arg(contents);
    drawText(painter, caption, title, TextStyle::SmallStrong, attachment.released ? colours().dim : colours().text);
    drawText(painter, caption.translated(0, ownerBarHeight() + 1), holds, TextStyle::Small, colours().dim);
    const Bytes size = attachment.made.bufferBytes;
    addSpot(QRectF(0, rect.top(), gutter(), rect.height()),
            (title + '\n' + holds + (size > Bytes{} ? " · " + qt(size) : QString())).trimmed());

    const QRectF plot = plotOf(rect).adjusted(0, rowPadding, 0, 0);
    painter.setClipRect(plotOf(rect), Qt::IntersectClip);
    paintBars(painter, layoutOf(id), plot);
    if (attachment.released) {
        paintRelease(painter, id, plot);
    }
}

void OwnerChart::paintBars(QPainter& painter, const Layout& layout, const QRectF& plot) {
    std::vector<double> paintedUntil(layout.lanes, plot.left());
    for (const auto& [hold, lane] : layout.bars) {
        const double left = xOf(hold.start);
        const double end = hold.end ? xOf(*hold.end) : plot.right() + narrowestBar;
        if (left > plot.right() || end < paintedUntil[lane] - narrowestBar / 2) {
            continue;
        }
        const OwnerMade& owner = history().owners().at(hold.owner).made;
        const QRectF bar(left, plot.top() + lane * ownerLaneHeight(), std::max(end - left - 1, narrowestBar),
                         ownerBarHeight());
        const QString title = qt(titleOf(owner));
        const QString longer = owner.kind == OwnerKind::Launch ? tr("%1 in flight").arg(title) : title;
        const bool fits = QFontMetricsF(fontOf(TextStyle::SmallStrong)).horizontalAdvance(longer) + 12 < bar.width();
        drawBar(painter, bar, ownerColour(owner.kind), fits ? longer : title);
        addSpot(bar, tr("%1\nfrom %2\n%3")
                         .arg(title, momentText(hold.start),
                              hold.end ? tr("until %1").arg(momentText(*hold.end)) : tr("and still")));
        paintedUntil[lane] = hold.end ? bar.right() : left;
    }
}

void OwnerChart::paintRelease(QPainter& painter, AttachmentId attachment, const QRectF& plot) {
    constexpr double radius = 8;
    const Nanoseconds time = *history().attachments().at(attachment).released;
    const std::vector<Bar>& bars = layoutOf(attachment).bars;
    const auto last = std::max_element(
        bars.rbegin(), bars.rend(), [](const Bar& a, const Bar& b) { return endOfHold(a.hold) < endOfHold(b.hold); });
    const QPointF centre(xOf(time) + radius + 1, plot.top() +
                                                     (last == bars.rend() ? 0 : last->lane) * ownerLaneHeight() +
                                                     ownerBarHeight() / 2.0);
    const bool isPredicted = workbench().origin() == Workbench::Origin::Predicted;
    painter.setPen(QPen(colours().fault, 1.5));
    painter.setBrush(isPredicted ? colours().panel : colours().fault);
    painter.drawPolygon(QPolygonF({centre + QPointF(0, 1 - radius), centre + QPointF(radius - 1, 0),
                                   centre + QPointF(0, radius - 1), centre + QPointF(1 - radius, 0)}));
    const QString why = qt(whyReleased(history(), attachment));
    const QString text = (isPredicted ? tr("would be released: %1") : tr("released: %1")).arg(why);
    QRectF box(centre.x() + radius + 6, centre.y() - ownerBarHeight() / 2.0,
               QFontMetricsF(fontOf(TextStyle::Small)).horizontalAdvance(text) + 1, ownerBarHeight());
    if (box.right() > plot.right() && centre.x() < plot.right()) {
        // Near the edge the words move to a lane whose bars have ended.
        const double left = plot.right() - spacing::tight - box.width();
        std::vector<bool> isFree(std::max(layoutOf(attachment).lanes, 2), true);
        for (const Bar& bar : bars) {
            isFree[bar.lane] = isFree[bar.lane] && bar.hold.end && xOf(*bar.hold.end) < left - spacing::tight;
        }
        if (const auto lane = std::find(isFree.begin(), isFree.end(), true); lane != isFree.end() && !bars.empty()) {
            box.moveTo(left, plot.top() + static_cast<double>(lane - isFree.begin()) * ownerLaneHeight());
        }
    }
    box.setRight(std::min(box.right(), plot.right()));
    drawText(painter, box, text, TextStyle::Small, colours().text);
    addSpot(QRectF(centre - QPointF(radius, radius), QSizeF(2 * radius, 2 * radius)),
            text + '\n' +
                (isPredicted ? tr("At %1") : tr("The driver ran the destructor at %1")).arg(momentText(time)));
}

} // namespace heddle::ui
