#pragma once

#include "ui/canvas/Marks.h"

class QPainter;

/// What the cards of nodes and of folds have in common.
namespace heddle::ui {

const QFont& miniatureFont();
/// A line of text that starts `top` below the card's top.
QRectF lineOfCard(const QRectF& card, double top);
void drawPorts(QPainter& painter, const QRectF& card, bool hovered);
void drawShareBar(QPainter& painter, QRectF bar, double share, const QColor& colour);
void drawBadge(QPainter& painter, const QRectF& card, const Badge& badge);

} // namespace heddle::ui
