#pragma once

#include "ui/timeline/TimeScale.h"
#include "ui/timeline/Timeline.h"

#include <QPointF>

class QKeyEvent;

/// The ways in which a timeline's stretch of time is moved, by the user and by the view itself.
namespace heddle::ui {

/// W and S zoom, A, D and the arrows pan, and F fits.
bool isSteeringKey(const QKeyEvent& event);
/// A zoom keeps the time at `x` where it is.
void steerByKey(TimeScale& scale, int key, double x);
void steerByWheel(TimeScale& scale, QPointF notches, double x);
void zoomInto(TimeScale& scale, TimeRange range, double x);

/// Pans, if none of the range is in view.
void panTo(TimeScale& scale, TimeRange range);
/// These two are for the timeline of a whole trace. A moment is shown among the two launches on either side.
void frameLaunches(TimeScale& scale, const Timeline& program);
void frameMoment(TimeScale& scale, const Timeline& program, Nanoseconds moment);

} // namespace heddle::ui
