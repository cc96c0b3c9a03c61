#include "ui/panels/memory/RowChart.h"

#include "ui/widgets/Focus.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/TextSize.h"

#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

namespace heddle::ui {

RowChart::RowChart(QWidget* parent) : QAbstractScrollArea(parent) {
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::StrongFocus);
    addFocusRing(this);
    // Its width then never changes, so that the time axis stays where it is.
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    verticalScrollBar()->setStyleSheet("QScrollBar::handle:disabled { background: transparent; }");
}

int RowChart::gutter() const {
    return std::min(forText(196), viewport()->width() * 11 / 20);
}

int RowChart::topRowFor(int last) const {
    int top = std::max(last, 0);
    for (int room = rowArea().height() - (last < 0 ? 0 : rowHeight(last)); top > 0 && rowHeight(top - 1) <= room;) {
        room -= rowHeight(--top);
    }
    return top;
}

void RowChart::relayout(bool keepsEnd) {
    QScrollBar& bar = *verticalScrollBar();
    const bool wasAtEnd = bar.maximum() > 0 && bar.value() == bar.maximum();
    bar.setRange(0, topRowFor(rowCount() - 1));
    bar.setPageStep(std::max(1, rowCount() - bar.maximum()));
    bar.setEnabled(bar.maximum() > 0);
    if (keepsEnd && wasAtEnd) {
        bar.setValue(bar.maximum());
    }
    m_spots.clear();
    viewport()->update();
}

void RowChart::scrollToRow(int row) {
    if (row >= 0 && row < rowCount()) {
        verticalScrollBar()->setValue(std::clamp(verticalScrollBar()->value(), topRowFor(row), row));
    }
}

QRect RowChart::rectOfRow(int row) const {
    const QRect area = rowArea();
    int top = area.top();
    for (int each = verticalScrollBar()->value(); each < rowCount() && each <= row && top <= area.bottom(); ++each) {
        if (each == row) {
            return {area.left(), top, area.width(), rowHeight(row)};
        }
        top += rowHeight(each);
    }
    return {};
}

int RowChart::rowAt(QPoint point) const {
    for (int row = verticalScrollBar()->value(); !rectOfRow(row).isEmpty(); ++row) {
        if ((rectOfRow(row) & rowArea()).contains(point)) {
            return row;
        }
    }
    return -1;
}

void RowChart::addSpot(const QRectF& place, QString tip, std::function<void()> click) {
    m_spots.push_back({place, std::move(tip), std::move(click)});
}

const RowChart::Spot* RowChart::spotAt(QPointF point) const {
    const auto spot =
        std::find_if(m_spots.rbegin(), m_spots.rend(), [&](const Spot& each) { return each.place.contains(point); });
    return spot == m_spots.rend() ? nullptr : &*spot;
}

void RowChart::drawText(QPainter& painter, const QRectF& box, const QString& text, TextStyle style,
                        const QColor& colour, Qt::Alignment alignment) {
    const QString fitted = QFontMetricsF(fontOf(style)).elidedText(oneLine(text), Qt::ElideRight, box.width());
    if (fitted == text || fitted.size() > 3) {
        painter.setFont(fontOf(style));
        painter.setPen(colour);
        painter.drawText(box, static_cast<int>(alignment | Qt::AlignVCenter) | Qt::TextSingleLine, fitted);
    }
}

void RowChart::drawBar(QPainter& painter, const QRectF& bar, const QColor& colour, const QString& label) {
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawRoundedRect(bar, 3, 3);
    QRectF inside = bar;
    inside.setLeft(std::max(bar.left(), painter.clipBoundingRect().left()) + 7);
    inside.setRight(std::min(bar.right(), painter.clipBoundingRect().right()) - 3);
    if (inside.width() > 20) {
        drawText(painter, inside, label, TextStyle::SmallStrong, colours().onAccent);
    }
}

void RowChart::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(viewport());
    painter.fillRect(viewport()->rect(), colours().panel);
    painter.setRenderHint(QPainter::Antialiasing);
    m_spots.clear();
    paintFrame(painter);
    for (int row = verticalScrollBar()->value(); !rectOfRow(row).isEmpty(); ++row) {
        painter.setClipRect(rowArea());
        paintRow(painter, row, rectOfRow(row));
    }
}

void RowChart::resizeEvent(QResizeEvent* /*event*/) {
    relayout(false);
}

void RowChart::mouseReleaseEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton) {
        return;
    }
    if (const Spot* spot = spotAt(event->position()); spot != nullptr && spot->click) {
        const std::function<void()> click = spot->click;
        click();
    } else if (const int row = rowAt(event->pos()); row >= 0) {
        choose(row);
    }
}

void RowChart::keyPressEvent(QKeyEvent* event) {
    if (rowCount() > 0 && (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down)) {
        const int row = std::clamp(chosenRow() + (event->key() == Qt::Key_Up ? -1 : 1), 0, rowCount() - 1);
        choose(row);
        scrollToRow(row);
    } else {
        QAbstractScrollArea::keyPressEvent(event);
    }
}

void RowChart::wheelEvent(QWheelEvent* event) {
    m_wheel += event->angleDelta().y();
    verticalScrollBar()->setValue(verticalScrollBar()->value() - m_wheel / QWheelEvent::DefaultDeltasPerStep);
    m_wheel %= QWheelEvent::DefaultDeltasPerStep;
}

bool RowChart::viewportEvent(QEvent* event) {
    if (event->type() != QEvent::ToolTip) {
        return QAbstractScrollArea::viewportEvent(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    const Spot* spot = spotAt(help->pos());
    QToolTip::showText(help->globalPos(), spot != nullptr ? plainToolTip(spot->tip) : QString(), this);
    return true;
}

} // namespace heddle::ui
