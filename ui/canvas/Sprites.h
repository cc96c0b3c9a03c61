#pragma once

#include <QPainter>

#include <functional>

/// Shapes that a frame repeats many times. Smoothing an outline costs ten times what copying its pixels does, so on
/// screen each is painted once and then copied, to the nearest half pixel. In an exported picture they are drawn anew.
namespace heddle::ui {

/// As drawPlate. The pen must be plain or dashed, and of one colour.
void stampPlate(QPainter& painter, const QRectF& box, double radius, const QColor& fill,
                const QPen& outline = Qt::NoPen);

/// For a picture that is not repeated within a frame, but from one frame to the next. `draw` stays within `bounds`, and
/// `identity` holds all else that decides what it draws. While the view zooms, it is simply drawn.
void stampPicture(QPainter& painter, const QString& identity, const QRectF& bounds,
                  const std::function<void(QPainter&)>& draw);
/// Call it before each frame.
void noteScaleOfFrame(double scale);

/// A path that ends in an arrowhead, which points right.
void stampArrow(QPainter& painter, const QPainterPath& path, const QPen& pen, const QColor& headFill);

} // namespace heddle::ui
