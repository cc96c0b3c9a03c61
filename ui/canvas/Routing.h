#pragma once

#include <QPainterPath>

#include <span>

namespace heddle::ui {

/// How far an edge that leads back reaches beyond the cards at its ends.
inline constexpr double turningRoom = 26;

inline bool leadsBack(const QRectF& from, const QRectF& to) {
    return to.left() < from.right();
}

inline QPointF inputPort(const QRectF& card) {
    return {card.left(), card.center().y()};
}
inline QPointF outputPort(const QRectF& card) {
    return {card.right(), card.center().y()};
}

/// Leaves and arrives heading right.
QPainterPath curveBetween(QPointF from, QPointF to);

/// The path of an edge between two cards. One that would pass behind an obstacle, or that leads back to the start of
/// the next row, runs along a free horizontal channel. O(obstacles log obstacles).
QPainterPath routeBetween(const QRectF& from, const QRectF& to, std::span<const QRectF> obstacles);

} // namespace heddle::ui
