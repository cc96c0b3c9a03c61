#pragma once

#include "ui/timeline/DrawList.h"

class QPainter;

/// `view` is the part of the viewport that spans are drawn in: labels lie to its left, and the axis above it.
namespace heddle::ui {

/// It leaves the painter clipped to the spans and the axis, for the marks below.
void paintDrawList(QPainter& painter, const DrawList& list, const QRectF& view);
void paintChosenLaunch(QPainter& painter, const TimeScale& scale, const QRectF& view, TimeRange extent);
void paintMoment(QPainter& painter, const TimeScale& scale, const QRectF& view, Nanoseconds moment);
void paintMeasurement(QPainter& painter, const TimeScale& scale, const QRectF& view, TimeRange range);
/// A pill at the right end of the axis.
void paintStaleMarker(QPainter& painter, const QRectF& view);
/// A dim line along the bottom, under the labels too. It ends the clipping.
void paintFootnote(QPainter& painter, const QRectF& view, const QString& left, const QString& right);
double footnoteHeight();

} // namespace heddle::ui
