#pragma once

#include "ui/timeline/DrawList.h"

class QPainter;

/// `view` is the part of the viewport that spans are drawn in: labels lie to its left, and the axis above it.
namespace heddle::ui {

/// A merged block is square, with a comb along its foot.
void paintSpanBox(QPainter& painter, const QRectF& box, const QColor& fill, bool isMerged);
void paintAxis(QPainter& painter, const TimeScale& scale, const QRectF& view);
void paintDrawList(QPainter& painter, const DrawList& list, const QRectF& view);
void paintMeasurement(QPainter& painter, const TimeScale& scale, const QRectF& view, Nanoseconds from, Nanoseconds to);
/// A pill at the right end of the axis.
void paintStaleMarker(QPainter& painter, const QRectF& view);
/// A dim line along the bottom.
void paintFootnote(QPainter& painter, const QRectF& view, const QString& left, const QString& right);

} // namespace heddle::ui
