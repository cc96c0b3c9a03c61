#pragma once

#include <QPainter>

/// Shapes that a frame repeats many times. Smoothing an outline costs ten times what copying its pixels does, so on
/// screen each is painted once and then copied, to the nearest half pixel. In an exported picture they are drawn anew.
namespace heddle::ui {

/// As drawPlate. The pen must be plain or dashed, and of one colour.
void stampPlate(QPainter& painter, const QRectF& box, double radius, const QColor& fill,
                const QPen& outline = Qt::NoPen);

/// A path that ends in an arrowhead, which points right.
void stampArrow(QPainter& painter, const QPainterPath& path, const QPen& pen, const QColor& headFill);

} // namespace heddle::ui
