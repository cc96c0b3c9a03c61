#include "ui/panels/profile/FlameView.h"

#include "engine/base/Hash.h"
#include "ui/canvas/Drawing.h"
#include "ui/model/Observed.h"
#include "ui/model/RevealRow.h"
#include "ui/widgets/Focus.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/TextSize.h"
#include "ui/widgets/Widgets.h"

#include <QKeyEvent>
#include <QMouseEvent>
#include <QToolTip>

namespace heddle::ui {
namespace {

int flameRowHeight() {
    return forText(21);
}

/// A function keeps its shade wherever it appears.
QColor flameColourOf(const Trace& trace, const FlameGraph::Box& box) {
    const QColor& hue = !box.frame                    ? colours().copy
                        : trace[box.frame].isPlumbing ? colours().neutral
                                                      : colours().kernel;
    return mix(colours().panel, hue, 0.22 + 0.05 * static_cast<double>(stableHash(box.name) % 5));
}

/// Whether the arrow key leads from `from` to the box: along its row, to its caller, or to one that it calls.
bool liesToward(const FlameGraph::Box& box, const FlameGraph::Box& from, int key) {
    if (key == Qt::Key_Left || key == Qt::Key_Right) {
        return box.depth == from.depth && (key == Qt::Key_Left ? box.first < from.first : box.first > from.first);
    }
    const bool overlaps = box.first < from.first + from.count && from.first < box.first + box.count;
    return overlaps && (key == Qt::Key_Up ? box.depth + 1 == from.depth : box.depth == from.depth + 1);
}

} // namespace

FlameView::FlameView(Session& session) : m_session(session) {
    identify(this, "flameGraph", tr("Time by function"));
    setFocusPolicy(Qt::StrongFocus);
    addFocusRing(this);
    connect(&theme(), &Theme::changed, this, &FlameView::fitHeight);
    connect(&session.selection, &SelectionState::changed, this, qOverload<>(&QWidget::update));
}

void FlameView::display(RunPointer run, FlameGraph flame) {
    const bool keepsZoom = flame.nodes == m_flame.nodes;
    m_run = std::move(run);
    m_flame = std::move(flame);
    m_chosen = nullptr;
    if (!keepsZoom) {
        m_first = 0;
        m_end = m_flame.nodes.size();
    }
    fitHeight();
}

void FlameView::fitHeight() {
    const auto deepest = std::ranges::max_element(m_flame.boxes, {}, &FlameGraph::Box::depth);
    setMinimumHeight(deepest != m_flame.boxes.end() ? flameRowHeight() * static_cast<int>(deepest->depth + 1) : 0);
    update();
}

double FlameView::weightBefore(std::size_t place) const {
    return m_flame.timeBefore.back() > Nanoseconds{} ? toMicroseconds(m_flame.timeBefore[place])
                                                     : static_cast<double>(place);
}

QRectF FlameView::rectOf(const FlameGraph::Box& box) const {
    const double start = weightBefore(m_first);
    const double scale = width() / std::max(weightBefore(m_end) - start, 1e-3);
    const auto xOf = [&](std::size_t place) {
        return (weightBefore(std::clamp(place, m_first, m_end)) - start) * scale;
    };
    return {QPointF(xOf(box.first), box.depth * flameRowHeight()),
            QPointF(xOf(box.first + box.count), (box.depth + 1) * flameRowHeight())};
}

QRect FlameView::boxOf(const QString& name) const {
    QRectF widest;
    for (const FlameGraph::Box& box : m_flame.boxes) {
        widest = qt(box.name) == name && rectOf(box).width() > widest.width() ? rectOf(box) : widest;
    }
    return widest.toRect();
}

const FlameGraph::Box* FlameView::boxAt(QPointF point) const {
    const auto box =
        std::ranges::find_if(m_flame.boxes, [&](const FlameGraph::Box& each) { return rectOf(each).contains(point); });
    return box != m_flame.boxes.end() ? &*box : nullptr;
}

QString FlameView::toolTipOf(const FlameGraph::Box& box) const {
    QStringList lines{qt(box.name), countOf(box.count, "node")};
    if (!m_run->launches.empty()) {
        lines.back() += " · " + qt(m_flame.timeOf(box));
    }
    if (box.frame && !(*m_run->trace)[box.frame].file.empty()) {
        lines << qt((*m_run->trace)[box.frame].file);
    }
    return plainToolTip((lines << tr("Click to select its nodes. Double-click to zoom.")).join('\n'));
}

bool FlameView::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) {
        return QWidget::event(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    const FlameGraph::Box* box = boxAt(help->pos());
    QToolTip::showText(help->globalPos(), box != nullptr ? toolTipOf(*box) : QString(), this);
    return true;
}

void FlameView::paintEvent(QPaintEvent* event) {
    constexpr double leastLabelled = 28;
    QPainter painter(this);
    const std::set<NodeId>& selected = m_session.selection.get().nodes;
    const auto isSelected = [&](NodeIndex node) { return selected.contains(m_run->topology.node(node).id); };
    for (const FlameGraph::Box& box : m_flame.boxes) {
        const QRectF place = rectOf(box).adjusted(0, 0, -1, -1);
        if (place.width() < 0.5 || !place.intersects(event->rect())) {
            continue;
        }
        const auto nodes = m_flame.nodesOf(box);
        const bool isLit =
            selected.size() == 1 ? std::ranges::any_of(nodes, isSelected) : std::ranges::all_of(nodes, isSelected);
        painter.fillRect(place, isLit ? colours().accent : flameColourOf(*m_run->trace, box));
        if (&box == m_chosen && hasFocus()) {
            painter.setPen(colours().text);
            painter.drawRect(place.adjusted(0, 0, -1, -1));
        }
        if (place.width() >= leastLabelled) {
            const Frame* frame = box.frame ? &(*m_run->trace)[box.frame] : nullptr;
            const QString name =
                qt(frame != nullptr && !frame->isPlumbing ? codeName(*frame) : box.name).remove("aten::");
            drawCaption(painter, place.adjusted(5, 0, -2, 0), name, fontOf(TextStyle::Small),
                        isLit ? colours().onAccent : colours().text);
        }
    }
}

void FlameView::mousePressEvent(QMouseEvent* event) {
    choose(boxAt(event->position()));
}

void FlameView::mouseDoubleClickEvent(QMouseEvent* event) {
    toggleZoom(boxAt(event->position()));
}

void FlameView::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if (key == Qt::Key_Return || key == Qt::Key_Enter) {
        toggleZoom(m_chosen);
        return;
    }
    if (key < Qt::Key_Left || key > Qt::Key_Down) {
        QWidget::keyPressEvent(event);
        return;
    }
    const FlameGraph::Box* next = nullptr;
    for (const FlameGraph::Box& box : m_flame.boxes) {
        const bool isCandidate = m_chosen == nullptr ? box.depth == 0 : liesToward(box, *m_chosen, key);
        if (isCandidate && rectOf(box).width() > 0 &&
            (next == nullptr || (box.first > next->first) == (key == Qt::Key_Left))) {
            next = &box;
        }
    }
    choose(next != nullptr ? next : m_chosen);
}

void FlameView::choose(const FlameGraph::Box* box) {
    m_chosen = box;
    update();
    if (box != nullptr && m_run->trace == m_session.trace.get().get() && m_run->graph == m_session.trace.graph()) {
        const auto nodes = m_flame.nodesOf(*box);
        revealRow(m_session, NodesOfRun{{nodes.begin(), nodes.end()}});
    }
}

void FlameView::toggleZoom(const FlameGraph::Box* box) {
    const bool zoomsOut = box == nullptr || (box->first == m_first && box->first + box->count == m_end);
    m_first = zoomsOut ? 0 : box->first;
    m_end = zoomsOut ? m_flame.nodes.size() : box->first + box->count;
    update();
}

} // namespace heddle::ui
