#pragma once

#include "ui/widgets/Theme.h"

#include <QPainter>

namespace heddle::ui {

/// Of the usual size, whatever the user has chosen: what holds it has a fixed size, and zooms.
const QFont& cardFont(TextStyle style);

/// One line, cut short with "…" if it does not fit.
void drawCaption(QPainter& painter, const QRectF& box, const QString& text, const QFont& font, const QColor& colour,
                 Qt::Alignment alignment = Qt::AlignLeft);

inline void drawPlate(QPainter& painter, const QRectF& box, double radius, const QBrush& fill,
                      const QPen& outline = Qt::NoPen) {
    painter.setPen(outline);
    painter.setBrush(fill);
    painter.drawRoundedRect(box, radius, radius);
}

} // namespace heddle::ui
