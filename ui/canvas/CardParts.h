#pragma once

#include "ui/canvas/Marks.h"

class QPainter;

/// What the cards of nodes and of folds have in common.
namespace heddle::ui {

/// What cards are painted with, in the scene's coordinates.
struct Easel {
    QPainter& painter;
    const Session& session;
    const Marks& marks;
    SceneCache& scenes;

    const Scene& scene() const { return scenes.of(session.selection.scope()); }
    /// Times that were measured before the last edit are faint.
    double opacityOfTimes() const { return session.trace.runIsStale() ? 0.4 : 1; }
};

const QFont& miniatureFont();
/// A line of text that starts `top` below the card's top.
QRectF lineOfCard(const QRectF& card, double top);
void drawPorts(QPainter& painter, const QRectF& card, bool hovered);
/// The kind's icon and the title, on such a line.
void drawTitle(QPainter& painter, const QRectF& line, Kind kind, const QString& title);
/// The last line of a card: its share of the time as a bar, and the time itself.
void drawTime(QPainter& painter, const QRectF& card, Nanoseconds time, double barWidth, double share,
              const QColor& colour);
/// A pill with words in it.
void drawTag(QPainter& painter, const QRectF& box, const QString& text, const QColor& fill, const QPen& outline);
/// Where the first tag stands, on the card's top edge.
QRectF tagBox(const QRectF& card, const QString& text);
void drawBadge(QPainter& painter, const QRectF& card, const Badge& badge);

} // namespace heddle::ui
