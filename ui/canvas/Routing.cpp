#include "ui/canvas/Routing.h"

#include "engine/layout/Cards.h"

#include <QLineF>

namespace heddle::ui {
namespace {

constexpr double channelClearance = 18;
/// The straight end of an edge, under its arrowhead.
constexpr double approachLength = 12;

void curveOnTo(QPainterPath& path, QPointF to) {
    const QPointF from = path.currentPosition();
    const QPointF reach(std::max(std::abs(to.x() - from.x()) / 2, std::min(std::abs(to.y() - from.y()), 18.0)), 0);
    path.cubicTo(from + reach, to - reach, to);
}

/// The heights above and below `wanted` at which a line from `left` to `right` meets no obstacle, the nearer first.
std::array<double, 2> freeChannels(std::span<const QRectF> obstacles, double left, double right, double wanted) {
    std::vector<std::pair<double, double>> bands;
    for (const QRectF& box : obstacles) {
        if (box.left() < right && box.right() > left) {
            bands.emplace_back(box.top() - channelClearance, box.bottom() + channelClearance);
        }
    }
    std::ranges::sort(bands);
    for (std::size_t next = 0; next < bands.size();) {
        auto [top, bottom] = bands[next];
        for (++next; next < bands.size() && bands[next].first < bottom; ++next) {
            bottom = std::max(bottom, bands[next].second);
        }
        if (top < wanted && wanted < bottom) {
            return wanted - top < bottom - wanted ? std::array{top, bottom} : std::array{bottom, top};
        }
    }
    return {wanted, wanted};
}

bool passesBehind(const QPainterPath& path, std::span<const QRectF> obstacles) {
    const QRectF reach = path.controlPointRect().adjusted(1, -1, -1, 1);
    return std::ranges::any_of(obstacles, [&](const QRectF& box) {
        return box.intersects(reach) && box.left() > reach.left() && box.right() < reach.right() &&
               path.intersects(box.adjusted(0, -4, 0, 4));
    });
}

QPainterPath roundedLine(std::span<const QPointF> points) {
    constexpr double radius = 12;
    const auto towards = [](QPointF corner, QPointF other) {
        const double length = QLineF(corner, other).length();
        return length < 1 ? corner : corner + (other - corner) * std::min(0.5, radius / length);
    };
    QPainterPath path(points.front());
    for (std::size_t index = 1; index + 1 < points.size(); ++index) {
        path.lineTo(towards(points[index], points[index - 1]));
        path.quadTo(points[index], towards(points[index], points[index + 1]));
    }
    path.lineTo(points.back());
    return path;
}

QPainterPath routeBack(const QRectF& from, const QRectF& to, std::span<const QRectF> obstacles) {
    const double right = from.right() + turningRoom;
    const double left = to.left() - turningRoom;
    double wanted = std::max(from.bottom(), to.bottom()) + channelClearance;
    if (to.top() > from.bottom()) {
        wanted = std::max((from.bottom() + to.top()) / 2, to.top() - cards::rowGap / 2.0);
    } else if (from.top() > to.bottom()) {
        wanted = (to.bottom() + from.top()) / 2;
    }
    const auto [nearer, farther] = freeChannels(obstacles, left, right, wanted);
    const auto isOnTheWay = [&](double y) { return (y - from.center().y()) * (y - to.center().y()) < 0; };
    const double channel = !isOnTheWay(nearer) && isOnTheWay(farther) ? farther : nearer;
    return roundedLine(std::array{outputPort(from), QPointF(right, from.center().y()), QPointF(right, channel),
                                  QPointF(left, channel), QPointF(left, to.center().y()), inputPort(to)});
}

} // namespace

QPainterPath curveBetween(QPointF from, QPointF to) {
    QPainterPath path(from);
    curveOnTo(path, to - QPointF(approachLength, 0));
    path.lineTo(to);
    return path;
}

QPainterPath routeBetween(const QRectF& from, const QRectF& to, std::span<const QRectF> obstacles) {
    if (leadsBack(from, to)) {
        return routeBack(from, to, obstacles);
    }
    const QPointF start = outputPort(from);
    const QPointF end = inputPort(to);
    if (QPainterPath direct = curveBetween(start, end);
        end.x() - start.x() < cards::plain.width || !passesBehind(direct, obstacles)) {
        return direct;
    }
    const double left = start.x() + cards::columnGap;
    const double right = end.x() - cards::columnGap;
    const double channel = freeChannels(obstacles, left, right, start.y()).front();
    QPainterPath path(start);
    curveOnTo(path, {left, channel});
    path.lineTo(right, channel);
    path.connectPath(curveBetween({right, channel}, end));
    return path;
}

} // namespace heddle::ui
