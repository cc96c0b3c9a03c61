#include "ui/timeline/TimelinePainter.h"

#include "ui/canvas/Drawing.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/TextSize.h"

#include <QCache>

#include <cmath>

namespace heddle::ui {
namespace {

constexpr double spanRadius = 3.5;
constexpr double textInset = 7;
constexpr double hatchPeriod = 8;
constexpr int combHeight = 3;

/// It is remembered: shaping each label anew would cost more than all the rest of a frame.
double textWidth(const QString& text, TextStyle style) {
    constexpr qsizetype longestVisible = 200;
    static QCache<std::pair<QString, int>, double> widths(20'000);
    const std::pair key(text.left(longestVisible), static_cast<int>(style) + 100 * theme().textSize());
    if (!widths.contains(key)) {
        widths.insert(key,
                      new double(std::ceil(QFontMetricsF(fontOf(style)).horizontalAdvance(oneLine(key.first))) + 1));
    }
    return *widths[key];
}

/// Returns the width that it took, which is none if nothing worth reading would be left. A text is cut only to a few
/// widths, so that drawCaption finds it shaped while the view zooms.
double paintText(QPainter& painter, QRectF room, const QString& text, TextStyle style, const QColor& colour) {
    constexpr double widthStep = 8;
    const double whole = textWidth(text, style);
    room.setWidth(whole <= room.width() ? whole : std::floor(room.width() / widthStep) * widthStep);
    if (room.width() < std::min(whole, 4 * widthStep)) {
        return 0;
    }
    drawCaption(painter, room, text, fontOf(style), colour);
    return room.width();
}

/// A box of that width around `x`, moved to lie within `room`.
QRectF centredWithin(double x, double width, const QRectF& room) {
    return {std::max(room.left(), std::min(x - width / 2, room.right() - width)), room.top(), width, room.height()};
}

/// In the axis, as near to `x` as it can be.
void paintPill(QPainter& painter, const QRectF& view, double x, const QString& text, const QColor& colour) {
    const double pillHeight = forText(20);
    const QRectF room(view.left(), (view.top() - pillHeight) / 2, view.width() - spacing::margin, pillHeight);
    const QRectF box = centredWithin(x, textWidth(text, TextStyle::SmallStrong) + pillHeight, room);
    painter.fillRect(box.adjusted(-spacing::normal, 0, spacing::margin, 0), colours().panel);
    drawPlate(painter, box.adjusted(0.5, 0.5, -0.5, -0.5), pillHeight / 2, colours().panel, colour);
    drawCaption(painter, box, text, fontOf(TextStyle::SmallStrong), colour, Qt::AlignHCenter);
}

void paintWait(QPainter& painter, const Block& block) {
    const QRectF& wait = block.wait;
    const QColor ground = mix(colours().panel, colours().pdl, 0.08);
    painter.save();
    painter.setClipRect(wait, Qt::IntersectClip);
    painter.fillRect(wait, ground);
    painter.setPen(QPen(withAlpha(colours().pdl, block.isFaint ? 0.3 : 0.7), 2));
    for (int stripe = 0; stripe * hatchPeriod < wait.width() + wait.height(); ++stripe) {
        const double x = wait.left() + stripe * hatchPeriod;
        painter.drawLine(QPointF(x + 1, wait.top() - 1), QPointF(x - wait.height() - 1, wait.bottom() + 1));
    }
    for (const QString& text : {block.waitLabel, QString("waits")}) {
        const double width = textWidth(text, TextStyle::SmallStrong) + 2 * textInset;
        if (width + textInset < wait.width()) {
            const double inset = std::max(0.0, (wait.height() - forText(18)) / 2);
            const QRectF plate = centredWithin(wait.center().x(), width, wait.adjusted(0, inset, 0, -inset));
            drawPlate(painter, plate, spanRadius, ground);
            paintText(painter, plate.adjusted(textInset, 0, 0, 0), text, TextStyle::SmallStrong, colours().pdl);
            break;
        }
    }
    painter.restore();
}

/// The first of the texts that fits, or else the last cut short.
void paintMergedText(QPainter& painter, const Block& block, const QRectF& view) {
    const TextStyle style = block.entry().gpuSpan() ? TextStyle::SmallStrong : TextStyle::Small;
    const QRectF room = (block.box & view.adjusted(0, -block.box.height(), 0, block.box.height()))
                            .adjusted(textInset, 0, -textInset / 2, -combHeight / 2.0);
    QString text = block.label;
    for (const QString& shorter : block.shorterLabels) {
        text = textWidth(text, style) <= room.width() ? text : shorter;
    }
    paintText(painter, room, text, style, block.isFaint ? colours().text : colours().onAccent);
}

/// The name goes before the wait and the duration after it, or both on the side that has room. A name
/// that does not fit stands after the block, if it fits there, and its box is then added to `outside`.
void paintBlockText(QPainter& painter, const Block& block, const QRectF& view, std::vector<QRectF>& outside) {
    const TextStyle style = block.entry().gpuSpan() ? TextStyle::SmallStrong : TextStyle::Small;
    const double nameWidth = textWidth(block.label, style);
    QRectF nameRoom = block.box & view.adjusted(0, -block.box.height(), 0, block.box.height());
    QRectF timeRoom = nameRoom;
    if (!block.wait.isEmpty()) {
        nameRoom.setRight(block.wait.left());
        timeRoom.setLeft(block.wait.right());
        if (nameRoom.width() < nameWidth + 2 * textInset && timeRoom.width() > nameRoom.width()) {
            nameRoom = timeRoom;
        }
    }
    nameRoom.adjust(textInset, 0, -textInset / 2, 0);
    timeRoom.adjust(textInset, 0, -textInset, 0);
    if (nameWidth > nameRoom.width() && nameWidth + 3 * textInset < block.roomAfter) {
        const QRectF after(block.box.right() + textInset, block.box.top(), nameWidth + 1, block.box.height());
        outside.push_back(after);
        paintText(painter, after, block.label, style,
                  block.isBaseline() || !block.entry().gpuSpan() ? colours().dim : colours().text);
        return;
    }
    const QColor ink = block.isFaint ? colours().text : colours().onAccent;
    const double nameEnd = nameRoom.left() + paintText(painter, nameRoom, block.label, style, ink);
    const double timeStart = timeRoom.right() - textWidth(block.duration, TextStyle::Small);
    if (timeStart >= std::max(timeRoom.left(), nameEnd + 2 * textInset)) {
        timeRoom.setLeft(timeStart - 1);
        paintText(painter, timeRoom, block.duration, TextStyle::Small, withAlpha(ink, 0.85));
    }
}

/// A merged block is square, with a comb along its foot.
void paintSpanBox(QPainter& painter, const QRectF& box, const QColor& fill, bool isMerged) {
    // Smooth corners cost many times more than a plain fill, and cannot be seen on a sliver.
    if (box.width() > 6 * spanRadius && !isMerged) {
        drawPlate(painter, box, spanRadius, fill);
        return;
    }
    const QRect pixels(qRound(box.left()), qRound(box.top()), std::max(1, qRound(box.right()) - qRound(box.left())),
                       qRound(box.height()));
    painter.fillRect(pixels, isMerged ? mix(fill, colours().panel, 0.12) : fill);
    if (isMerged && pixels.width() > 4 * combHeight) {
        painter.fillRect(pixels.adjusted(0, pixels.height() - combHeight, 0, 0),
                         QBrush(colours().panel, Qt::VerPattern));
    }
}

void paintBlock(QPainter& painter, const Block& block, const QRectF& view, std::vector<QRectF>& outside) {
    // The gap keeps neighbours apart where one starts as the other ends.
    const QRectF box = block.box.adjusted(0, 0, block.box.width() > 2 * spanRadius ? -1 : -0.5, 0);
    paintSpanBox(painter, box, block.hovered ? mix(block.colour, colours().text, 0.2) : block.colour, block.count > 1);
    if (!block.wait.isEmpty()) {
        paintWait(painter, block);
    }
    if (!block.label.isEmpty() && box.height() >= forText(15)) {
        if (block.count > 1) {
            paintMergedText(painter, block, view);
        } else {
            paintBlockText(painter, block, view, outside);
        }
    }
    if (block.selected && box.width() < 4 * spanRadius) {
        // An outline would hide all of its colour.
        const QColor mark = withAlpha(colours().text, block.isFaint ? 0.55 : 1);
        for (const double y : {box.top() - 1, box.bottom() - 2}) {
            painter.fillRect(QRectF(box.left() - 0.5, y, box.width() + 1, 3), mark);
        }
    } else if (block.selected) {
        drawPlate(painter, box, std::min(spanRadius, box.width() / 4), Qt::NoBrush,
                  QPen(withAlpha(colours().text, block.isFaint ? 0.55 : 1), block.isFaint ? 1 : 2));
    }
}

/// A dimension line, with its text in the middle. It keeps clear of a name that stands in the gap.
void paintGap(QPainter& painter, const GapMark& mark, const QRectF& view, const std::vector<QRectF>& names) {
    QRectF line = mark.box.adjusted(2, 0, -2, 0);
    for (const QRectF& name : names) {
        line.setLeft(name.intersects(line) ? std::min(name.right() + spacing::tight, line.right()) : line.left());
    }
    const QRectF room = line & QRectF(view.left(), line.top(), view.width(), line.height());
    const auto text = std::ranges::find_if(mark.texts, [&](const QString& each) {
        return textWidth(each, TextStyle::Small) + spacing::tight <= room.width();
    });
    if (text == mark.texts.end()) {
        return;
    }
    const QRectF box = centredWithin(room.center().x(), textWidth(*text, TextStyle::Small), room);
    painter.fillRect(QRectF(line.left(), std::floor(line.center().y()), line.width(), 1),
                     mix(colours().panel, colours().dim, 0.55));
    painter.fillRect(box.adjusted(-spacing::tight, 2, spacing::tight, -2) & line, colours().panel);
    paintText(painter, box, *text, TextStyle::Small, colours().dim);
}

void paintTrigger(QPainter& painter, const TriggerMark& mark, const QRectF& view) {
    painter.setPen(QPen(colours().pdl, 2, Qt::SolidLine, Qt::FlatCap));
    painter.drawLine(QPointF(mark.x, mark.top - 3), QPointF(mark.x, mark.bottom));
    if (mark.labelled) {
        const QRectF room(view.left(), mark.top - 3 - forText(16), view.width(), forText(16));
        paintText(painter, centredWithin(mark.x, textWidth("trigger", TextStyle::SmallStrong), room), "trigger",
                  TextStyle::SmallStrong, colours().pdl);
    }
}

void paintBracket(QPainter& painter, const Bracket& bracket) {
    const double y = std::floor(bracket.box.top()) + 4.5;
    painter.fillRect(bracket.band, withAlpha(colours().pdl, 0.13));
    painter.setPen(colours().pdl);
    painter.drawPolyline(QPolygonF({{bracket.band.left() + 0.5, y - 4},
                                    {bracket.band.left() + 0.5, y},
                                    {bracket.band.right() - 0.5, y},
                                    {bracket.band.right() - 0.5, y - 4}}));
    for (const QString& text : bracket.texts) {
        if (const double width = textWidth(text, TextStyle::Small); width + textInset <= bracket.box.width()) {
            const QRectF room = bracket.box.adjusted(textInset / 2, 7, -textInset / 2, 0);
            paintText(painter, centredWithin(bracket.band.center().x(), width, room), text, TextStyle::Small,
                      colours().pdl);
            return;
        }
    }
}

void paintAxis(QPainter& painter, const std::vector<TimeScale::Tick>& ticks, const QRectF& view) {
    if (ticks.empty()) {
        paintText(painter, QRectF(view.left(), 0, view.width(), view.top()), "Zoom in for the times within a launch",
                  TextStyle::Small, colours().dim);
    }
    for (const TimeScale::Tick& tick : ticks) {
        painter.fillRect(QRectF(std::floor(tick.x), view.top() - 4, 1, view.height() + 4),
                         mix(colours().panel, colours().line, 0.6));
        const QRectF box(tick.x + 4, 0, textWidth(tick.label, TextStyle::Small), view.top());
        if (box.right() <= view.right()) {
            paintText(painter, box, tick.label, TextStyle::Small, colours().dim);
        }
    }
}

} // namespace

void paintDrawList(QPainter& painter, const DrawList& list, const QRectF& view) {
    paintAxis(painter, list.ticks, view);
    painter.setClipRect(view.adjusted(-view.left(), 0, 0, 0).toRect());
    for (const auto& [box, text, isHeading] : list.labels) {
        if (isHeading) {
            painter.fillRect(box.toRect(), mix(colours().panel, colours().line, 0.35));
        }
        paintText(painter, box.adjusted(spacing::margin, 0, -spacing::tight, 0), text,
                  isHeading ? TextStyle::SmallStrong : TextStyle::Small, isHeading ? colours().text : colours().dim);
    }
    painter.setClipRect(view.adjusted(-1, 0, 0, 0).toRect());
    for (const Bracket& bracket : list.brackets) {
        paintBracket(painter, bracket);
    }
    std::vector<QRectF> namesOutside;
    for (const Block& block : list.blocks) {
        paintBlock(painter, block, view, namesOutside);
    }
    for (const GapMark& mark : list.gaps) {
        paintGap(painter, mark, view, namesOutside);
    }
    for (const TriggerMark& mark : list.triggers) {
        paintTrigger(painter, mark, view);
    }
    painter.setClipRect(view.adjusted(-1, -view.top(), 0, 0).toRect());
}

void paintChosenLaunch(QPainter& painter, const TimeScale& scale, const QRectF& view, TimeRange extent) {
    const double left = scale.paintedX(extent.start);
    const QRect band =
        QRectF(left, view.top(), std::max(scale.paintedX(extent.end) - left, 2.0), view.height()).toRect();
    painter.fillRect(band, withAlpha(colours().accent, 0.1));
    painter.fillRect(QRect(band.left(), band.top() - 3, band.width(), 3), colours().accent);
}

void paintMoment(QPainter& painter, const TimeScale& scale, const QRectF& view, Nanoseconds moment) {
    const QPointF tip(std::round(scale.paintedX(moment)), view.top());
    painter.fillRect(QRectF(tip.x() - 1, tip.y(), 2, view.height()), colours().text);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colours().text);
    painter.drawPolygon(QPolygonF({tip + QPointF(0, 1), tip + QPointF(-6, -7), tip + QPointF(6, -7)}));
}

void paintMeasurement(QPainter& painter, const TimeScale& scale, const QRectF& view, TimeRange range) {
    const QRectF band(QPointF(scale.paintedX(range.start), view.top()),
                      QPointF(scale.paintedX(range.end), view.bottom()));
    painter.fillRect(QRectF(view.left(), 0, view.width(), view.top()), withAlpha(colours().panel, 0.7));
    painter.fillRect(band, withAlpha(colours().text, 0.08));
    painter.setPen(colours().text);
    painter.drawLine(band.topLeft(), band.bottomLeft());
    painter.drawLine(band.topRight(), band.bottomRight());
    paintPill(painter, view, band.center().x(), qt(range.length()), colours().text);
}

void paintStaleMarker(QPainter& painter, const QRectF& view) {
    // The names of the rows fade too, since a heading reaches across both.
    painter.setClipping(false);
    painter.fillRect(view.adjusted(-view.left(), 0, 0, 0), withAlpha(colours().panel, 0.3));
    paintPill(painter, view, view.right(), "Edited since this run", colours().warning);
}

double footnoteHeight() {
    return forText(22);
}

void paintFootnote(QPainter& painter, const QRectF& view, const QString& left, const QString& right) {
    QRectF box(0, view.bottom() - footnoteHeight(), view.right(), footnoteHeight());
    painter.setClipping(false);
    painter.fillRect(box, colours().panel);
    box.adjust(spacing::margin, 0, -spacing::margin, 0);
    const double taken = paintText(painter, box, left, TextStyle::Small, colours().dim);
    if (taken + textWidth(right, TextStyle::Small) + 2 * spacing::margin < box.width()) {
        drawCaption(painter, box, right, fontOf(TextStyle::Small), colours().dim, Qt::AlignRight);
    }
}

} // namespace heddle::ui
