#include "ui/panels/streams/StreamLanes.h"

#include "ui/panels/streams/StepChip.h"
#include "ui/panels/streams/StreamSteps.h"
#include "ui/widgets/Focus.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Widgets.h"

#include <QApplication>
#include <QMenu>
#include <QMouseEvent>
#include <QPainter>

#include <algorithm>

namespace heddle::ui {
namespace {

int lanesLeft() {
    return forText(84);
}

bool isLaneKey(int key) {
    return key == Qt::Key_Delete || key == Qt::Key_Backspace || key == Qt::Key_Escape ||
           (key >= Qt::Key_Left && key <= Qt::Key_Down);
}

} // namespace

void addStepActions(QMenu& menu, const std::function<void(const StreamCall&)>& add) {
    for (const StepTemplate& entry : stepTemplates()) {
        if (std::holds_alternative<StreamRecord>(entry.call) || std::holds_alternative<StreamSynchronize>(entry.call)) {
            menu.addSeparator();
        }
        menu.addAction(kindIcon(stepKind(entry.call)), entry.label, &menu, [add, call = entry.call] { add(call); });
    }
}

StreamLanes::StreamLanes(StreamsState& state) : m_state(state) {
    identify(this, "streamLanes", tr("Streams"));
    setFocusPolicy(Qt::StrongFocus);
    addFocusRing(this);
    connect(&state, &StreamsState::changed, this, &StreamLanes::arrange);
    arrange();
}

void StreamLanes::arrange() {
    std::map<std::uint32_t, double> laneEnds;
    std::map<EventName, double> recordEnds;
    double left = lanesLeft() - 14;
    double right = 0;
    m_boxes.clear();
    m_lanes = 2;
    for (const StreamStep& step : m_state.program().steps) {
        left = std::max(left + 14, laneEnds[step.stream] + spacing::normal);
        if (const auto* wait = std::get_if<StreamWait>(&step.call)) {
            left = std::max(left, recordEnds[wait->event] + 28);
        }
        m_boxes.push_back(chipBox(step.call, left, step.stream));
        laneEnds[step.stream] = m_boxes.back().right();
        if (const auto* record = std::get_if<StreamRecord>(&step.call)) {
            recordEnds[record->event] = m_boxes.back().right();
        }
        right = std::max(right, m_boxes.back().right());
        m_lanes = std::max(m_lanes, std::min(step.stream, maxStreams - 2) + 2);
    }
    setMinimumSize(qRound(right) + spacing::margin, lanesTop() + static_cast<int>(m_lanes) * laneHeight());
    if (const auto selected = m_state.selected()) {
        const StreamStep& step = m_state.program().steps[*selected];
        setAccessibleDescription(
            tr("Step %1, on stream %2: %3").arg(*selected + 1).arg(step.stream).arg(stepCaption(step.call)));
    }
    update();
}

std::optional<std::size_t> StreamLanes::stepAt(QPointF point) const {
    const auto found = std::ranges::find_if(m_boxes, [&](const QRectF& box) { return box.contains(point); });
    return found == m_boxes.end() ? std::nullopt : std::optional<std::size_t>(found - m_boxes.begin());
}

std::uint32_t StreamLanes::laneAt(double y) const {
    return std::clamp<int>(static_cast<int>((y - lanesTop()) / laneHeight()), 0, static_cast<int>(m_lanes) - 1);
}

std::size_t StreamLanes::placeAt(double x, std::optional<std::size_t> without) const {
    const std::size_t before = std::ranges::lower_bound(m_boxes, x, {}, &QRectF::left) - m_boxes.begin();
    return before - (without && *without < before ? 1 : 0);
}

void StreamLanes::paintEvent(QPaintEvent* event) {
    QPainter painter(this);
    painter.fillRect(rect(), colours().panel);
    paintPaneHeading(painter, tr("Streams, in the order of the calls"));
    painter.setFont(fontOf(TextStyle::Small));
    for (std::uint32_t lane = 0; lane < m_lanes; ++lane) {
        const QRect band(0, lanesTop() + static_cast<int>(lane) * laneHeight(), width(), laneHeight());
        const bool isSpare = lane + 1 == m_lanes;
        if (m_dragTo && laneAt(m_dragTo->y()) == lane) {
            painter.fillRect(band, withAlpha(colours().accent, 0.08));
        }
        painter.setPen(QPen(colours().line, 1, isSpare ? Qt::DashLine : Qt::SolidLine));
        painter.drawLine(lanesLeft() - spacing::normal, band.center().y(), width(), band.center().y());
        painter.setPen(withAlpha(colours().dim, isSpare ? 0.6 : 1));
        painter.drawText(band.translated(spacing::margin, 0), Qt::AlignVCenter, tr("Stream %1").arg(lane));
    }
    const QString hint = m_boxes.empty() ? tr("Click a stream, then press Add step")
                                         : tr("Click here, or drag a step here, to use another stream");
    const QRect spare(lanesLeft() + spacing::margin, lanesTop() + static_cast<int>(m_lanes - 1) * laneHeight(),
                      painter.fontMetrics().horizontalAdvance(hint) + spacing::margin, laneHeight());
    if (!m_dragTo && m_state.caret().stream + 1 != m_lanes && spare.right() < width()) {
        painter.fillRect(spare, colours().panel);
        painter.setPen(colours().dim);
        painter.drawText(spare, Qt::AlignCenter, hint);
    }
    painter.setRenderHint(QPainter::Antialiasing);
    paintEventLinks(painter);
    paintCaret(painter);
    for (std::size_t step = 0; step < m_boxes.size(); ++step) {
        if (step != m_state.selected() && m_boxes[step].adjusted(-2, -2, 2, 2).intersects(event->rect())) {
            paintChip(painter, m_boxes[step], m_state, step);
        }
    }
    if (const auto selected = m_state.selected()) {
        paintChip(painter, m_boxes[*selected].translated(dragShift()), m_state, *selected);
    }
}

void StreamLanes::paintCaret(QPainter& painter) const {
    const auto [place, stream] = m_state.caret();
    double x = lanesLeft() - spacing::tight;
    for (std::size_t step = 0; step < std::min(place, m_boxes.size()); ++step) {
        const bool isOnLane = m_state.program().steps[step].stream == stream;
        x = std::max(x, isOnLane ? m_boxes[step].right() + spacing::tight : m_boxes[step].left() + spacing::normal);
    }
    const double top = lanesTop() + std::min(stream, maxStreams) * static_cast<double>(laneHeight());
    if (!m_dragTo) {
        painter.fillRect(QRectF(std::round(x) - 1, top + 3, 2, laneHeight() - 6), colours().accent);
    }
}

void StreamLanes::paintEventLinks(QPainter& painter) const {
    std::map<EventName, QRectF> records;
    for (std::size_t step = 0; step < m_boxes.size(); ++step) {
        const StreamCall& call = m_state.program().steps[step].call;
        const auto* wait = std::get_if<StreamWait>(&call);
        if (const auto* record = std::get_if<StreamRecord>(&call)) {
            records[record->event] = m_boxes[step];
        } else if (wait != nullptr && records.contains(wait->event)) {
            const QRectF from = records.at(wait->event);
            paintArrow(painter, {{from.right(), from.center().y()}, {m_boxes[step].left(), m_boxes[step].center().y()}},
                       QPen(colours().dim, 1.2));
        }
    }
}

void StreamLanes::mousePressEvent(QMouseEvent* event) {
    m_pressedAt = event->position();
    if (const auto step = stepAt(m_pressedAt)) {
        m_state.select(step);
    } else {
        m_state.putCaret({placeAt(m_pressedAt.x()), laneAt(m_pressedAt.y())});
    }
}

void StreamLanes::mouseMoveEvent(QMouseEvent* event) {
    const bool isFar = (event->position() - m_pressedAt).manhattanLength() >= QApplication::startDragDistance();
    if (m_state.selected() && event->buttons() == Qt::LeftButton && (isFar || m_dragTo)) {
        m_dragTo = event->position();
        update();
    }
}

void StreamLanes::mouseReleaseEvent(QMouseEvent* /*event*/) {
    const QPointF shift = dragShift();
    const auto drop = std::exchange(m_dragTo, std::nullopt);
    if (const auto step = m_state.selected(); step && drop) {
        std::vector<StreamStep> others = m_state.program().steps;
        others.erase(others.begin() + static_cast<std::ptrdiff_t>(*step));
        const auto* wait = std::get_if<StreamWait>(&m_state.program().steps[*step].call);
        const std::size_t place = placeAt(m_boxes[*step].left() + shift.x(), step);
        const std::uint32_t lane = laneAt(drop->y());
        m_state.moveStep(*step, wait != nullptr ? placeOfWait(others, place, lane, wait->event) : place, lane);
    }
}

void StreamLanes::mouseDoubleClickEvent(QMouseEvent* event) {
    if (!stepAt(event->position())) {
        offerSteps(event->pos());
    }
}

void StreamLanes::contextMenuEvent(QContextMenuEvent* event) {
    offerSteps(event->pos());
}

void StreamLanes::offerSteps(QPoint point) {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    if (const auto step = stepAt(point)) {
        menu->addAction(tr("Remove this step"), this, [this, step] { m_state.removeStep(*step); });
        menu->addSeparator();
    }
    addStepActions(*menu, [this, place = placeAt(point.x()), lane = laneAt(point.y())](const StreamCall& call) {
        m_state.putCaret({place, lane});
        m_state.addStep(call);
    });
    menu->popup(mapToGlobal(point));
}

bool StreamLanes::event(QEvent* event) {
    // The window has these keys as shortcuts for the canvas.
    if (event->type() == QEvent::ShortcutOverride && isLaneKey(static_cast<QKeyEvent*>(event)->key())) {
        event->accept();
        return true;
    }
    return QWidget::event(event);
}

void StreamLanes::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    const auto selected = m_state.selected();
    if (!isLaneKey(key) || m_boxes.empty()) {
        QWidget::keyPressEvent(event);
    } else if (key == Qt::Key_Escape) {
        m_dragTo.reset();
        m_state.select(std::nullopt);
    } else if (!selected) {
        m_state.select(0);
    } else if (key == Qt::Key_Delete || key == Qt::Key_Backspace) {
        m_state.removeStep(*selected);
    } else {
        const auto shifted = [key](std::size_t value, int less, int more) {
            return key == more ? value + 1 : key == less && value > 0 ? value - 1 : value;
        };
        const std::size_t place = shifted(*selected, Qt::Key_Left, Qt::Key_Right);
        if (event->modifiers().testFlag(Qt::ControlModifier)) {
            m_state.moveStep(*selected, place,
                             shifted(m_state.program().steps[*selected].stream, Qt::Key_Up, Qt::Key_Down));
        } else {
            m_state.select(place);
        }
    }
}

} // namespace heddle::ui
