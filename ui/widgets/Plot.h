#pragma once

#include "ui/widgets/TextSize.h"
#include "ui/widgets/Widgets.h"

#include <QPainter>

namespace heddle::ui {

/// A picture of numbers on a rounded plate, with margins for its axes. A press counts as a move of the pointer.
class Plot : public QWidget {
protected:
    Plot(const QString& objectName, const QString& accessibleName, QMarginsF margins) : m_margins(margins) {
        identify(this, objectName, accessibleName);
        setMinimumSize(160, 60);
        setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
        setMouseTracking(true);
    }

    QRectF plotArea() const { return QRectF(rect()) - m_margins * (theme().textSize() / 100.0); }
    /// A grid line, with its label in the left margin.
    void paintLevel(QPainter& painter, int y, const QString& label) const {
        painter.fillRect(QRectF(plotArea().left(), y, plotArea().width(), 1), withAlpha(colours().line, 0.7));
        painter.drawText(QRectF(0, y - forText(8), plotArea().left() - spacing::normal, forText(16)),
                         Qt::AlignRight | Qt::AlignVCenter, label);
    }
    /// The painter has the font and the pen for an axis.
    virtual void paint(QPainter& painter) = 0;

    void mousePressEvent(QMouseEvent* event) override { mouseMoveEvent(event); }
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        painter.setBrush(colours().canvas);
        painter.drawRoundedRect(rect(), spacing::radius, spacing::radius);
        painter.setFont(fontOf(TextStyle::Small));
        painter.setPen(colours().dim);
        paint(painter);
    }

private:
    QMarginsF m_margins;
};

} // namespace heddle::ui
