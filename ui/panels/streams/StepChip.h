#pragma once

#include "ui/panels/streams/StreamsState.h"
#include "ui/widgets/TextSize.h"

#include <QRectF>

class QPainter;

/// The drawing that the lanes and the predicted graph share, so that a step and its node look alike and line up.
namespace heddle::ui {

inline int laneHeight() {
    return forText(36);
}

inline int lanesTop() {
    return forText(24);
}

/// The place of a step's chip on a lane, starting at `left`.
QRectF chipBox(const StreamCall& call, double left, std::uint32_t lane);
void paintChip(QPainter& painter, const QRectF& box, const StreamsState& state, std::size_t step);
void paintPaneHeading(QPainter& painter, const QString& text);
/// Curves from each point to the next, left to right.
void paintArrow(QPainter& painter, std::vector<QPointF> points, const QPen& pen);

} // namespace heddle::ui
