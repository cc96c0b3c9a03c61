#include "ui/canvas/CardParts.h"

#include "ui/canvas/Drawing.h"
#include "ui/canvas/Sprites.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Text.h"

#include <cmath>

namespace heddle::ui {

const QFont& miniatureFont() {
    static const QFont font = [] {
        QFont small = cardFont(TextStyle::Small);
        small.setPixelSize(11);
        return small;
    }();
    return font;
}

QRectF lineOfCard(const QRectF& card, double top) {
    constexpr double padding = 11;
    return {card.left() + padding, card.top() + top, card.width() - 2 * padding, 18};
}

void drawPorts(QPainter& painter, const QRectF& card, bool hovered) {
    const double radius = hovered ? 5 : 4;
    const QPen outline(hovered ? colours().accent : colours().dim, 1.4);
    for (const QPointF port : {inputPort(card), outputPort(card)}) {
        stampPlate(painter, QRectF(port, port).adjusted(-radius, -radius, radius, radius), radius, colours().canvas,
                   outline);
    }
}

void drawTitle(QPainter& painter, const QRectF& line, Kind kind, const QString& title) {
    paintKindIcon(painter, {line.left() - 1, line.top() + 2, 14, 14}, kind);
    drawCaption(painter, line.adjusted(18, 0, 0, 0), title, cardFont(TextStyle::Strong), colours().text);
}

void drawTime(QPainter& painter, const QRectF& card, Nanoseconds time, double barWidth, double share,
              const QColor& colour) {
    const QRectF row = lineOfCard(card, 45);
    drawCaption(painter, row, qt(time), cardFont(TextStyle::Small), colours().text, Qt::AlignRight);
    QRectF bar(row.left(), row.center().y() - 2.5, barWidth, 5);
    stampPlate(painter, bar, 2.5, colours().line);
    bar.setWidth(std::max(4.0, std::round(bar.width() * share)));
    stampPlate(painter, bar, 2.5, colour);
}

void drawTag(QPainter& painter, const QRectF& box, const QString& text, const QColor& fill, const QPen& outline) {
    drawPlate(painter, box, box.height() / 2, fill, outline);
    drawCaption(painter, box, text, miniatureFont(), colours().text, Qt::AlignHCenter);
}

QRectF tagBox(const QRectF& card, const QString& text) {
    return {card.topLeft() + QPointF(9, -10), QSizeF(QFontMetricsF(miniatureFont()).horizontalAdvance(text) + 14, 16)};
}

void drawBadge(QPainter& painter, const QRectF& card, const Badge& badge) {
    const QString count = badge.count > 1 ? QString::number(badge.count) : QString();
    const double width = 20 + (count.isEmpty() ? 0 : QFontMetricsF(miniatureFont()).horizontalAdvance(count) + 6);
    const QRectF box(card.right() + 6 - width, card.top() - 9, width, 20);
    const bool quiet = badge.severity == Severity::Note;
    const QColor ink = quiet ? colours().dim : colours().onAccent;
    drawPlate(painter, box, 10, quiet ? colours().card : severityColour(badge.severity), QPen(colours().canvas, 1.5));
    paintIcon(painter, {box.left() + 3, box.top() + 3, 14, 14}, qt(spell(badge.severity)), ink);
    drawCaption(painter, box.adjusted(19, 0, 0, 0), count, miniatureFont(), ink);
}

} // namespace heddle::ui
