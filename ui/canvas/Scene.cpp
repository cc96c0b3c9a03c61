#include "ui/canvas/Scene.h"

#include <QLineF>
#include <QPolygonF>

#include <cmath>

namespace heddle::ui {
namespace {

double distanceToPath(const QPainterPath& path, QPointF point) {
    const QPolygonF line = path.toSubpathPolygons().value(0);
    double nearest = std::numeric_limits<double>::infinity();
    for (qsizetype index = 1; index < line.size(); ++index) {
        const QPointF start = line[index - 1];
        const QPointF along = line[index] - start;
        const double share =
            QPointF::dotProduct(point - start, along) / std::max(QPointF::dotProduct(along, along), 1e-9);
        nearest = std::min(nearest, QLineF(point, start + along * std::clamp(share, 0.0, 1.0)).length());
    }
    return nearest;
}

} // namespace

Scene::Scene(const Topology& topology, Scope scope, const Placement& placement) {
    const auto members = topology.members(scope);
    m_places.reserve(members.size());
    for (const NodeIndex index : members) {
        const Node& node = topology.node(index);
        if (const auto corner = placement.positionOf(node)) {
            const QRectF box = toRect({*corner, cardSize(node.operation)});
            m_places[node.id] = m_cards.size();
            m_cards.push_back({node.id, node.kind(), box, box.topLeft()});
            m_bounds |= box;
        }
    }
    for (const NodeIndex index : members) {
        const auto from = m_places.find(topology.node(index).id);
        for (const auto& next : topology.successors(index)) {
            if (const auto to = m_places.find(topology.node(next.node).id);
                from != m_places.end() && to != m_places.end()) {
                m_wires.push_back({{from->first, to->first}, next.type, from->second, to->second});
            }
        }
    }
    constexpr std::size_t mostObstacles = 300;
    if (m_cards.size() <= mostObstacles && m_wires.size() <= 2 * mostObstacles) {
        std::ranges::transform(m_cards, std::back_inserter(m_obstacles), &SceneCard::box);
    }
}

const SceneCard* Scene::find(NodeId id) const {
    const auto found = m_places.find(id);
    return found == m_places.end() ? nullptr : &m_cards[found->second];
}

const Wire* Scene::find(EdgeEnds ends) const {
    const auto found = std::ranges::find(m_wires, ends, &Wire::ends);
    return found == m_wires.end() ? nullptr : &*found;
}

const QPainterPath& Scene::pathOf(const Wire& wire) const {
    QPainterPath& path = m_paths[wire.ends];
    if (path.isEmpty()) {
        const SceneCard& from = m_cards[wire.from];
        const SceneCard& to = m_cards[wire.to];
        const bool atRest = from.box.topLeft() == from.home && to.box.topLeft() == to.home;
        path = routeBetween(from.box, to.box, atRest ? m_obstacles : std::span<const QRectF>());
    }
    return path;
}

QRectF Scene::reachOf(const Wire& wire) const {
    constexpr double margin = 60;
    const QRectF ends = m_cards[wire.from].box | m_cards[wire.to].box;
    return (m_obstacles.empty() ? ends : ends | m_bounds).adjusted(-margin, -margin, margin, margin);
}

QRectF Scene::labelBox(const Wire& wire, QSizeF size) const {
    const QRectF& from = m_cards[wire.from].box;
    const QRectF& to = m_cards[wire.to].box;
    const QPointF middle = pathOf(wire).pointAtPercent(0.5);
    constexpr double badgeRise = 5;
    const double lift = size.height() / 2 + 7;
    QRectF box({}, size);
    for (const double y : {middle.y() - lift, middle.y(), std::min(from.top(), to.top()) - lift - badgeRise}) {
        box.moveCenter({middle.x(), y});
        if (const QRectF padded = box.adjusted(-8, -2, 8, 2); !padded.intersects(from) && !padded.intersects(to)) {
            break;
        }
    }
    return box;
}

const SceneCard* Scene::cardAt(QPointF point) const {
    const auto found =
        std::find_if(m_cards.rbegin(), m_cards.rend(), [&](const SceneCard& card) { return card.box.contains(point); });
    return found == m_cards.rend() ? nullptr : &*found;
}

std::optional<Port> Scene::portAt(QPointF point, double tolerance) const {
    const auto isNear = [&](QPointF port) {
        return std::abs(port.x() - point.x()) <= tolerance && std::abs(port.y() - point.y()) <= tolerance;
    };
    for (const SceneCard& card : m_cards) {
        if (const bool isOutput = isNear(outputPort(card.box)); isOutput || isNear(inputPort(card.box))) {
            return Port{card.id, isOutput};
        }
    }
    return std::nullopt;
}

const Wire* Scene::wireAt(QPointF point, double tolerance) const {
    // Where more edges than this pass, nobody can aim at one of them.
    int allowance = 1000;
    const Wire* nearest = nullptr;
    for (const Wire& wire : m_wires) {
        if (reachOf(wire).contains(point) && allowance-- > 0 &&
            pathOf(wire).controlPointRect().adjusted(-tolerance, -tolerance, tolerance, tolerance).contains(point)) {
            if (const double distance = distanceToPath(pathOf(wire), point); distance < tolerance) {
                tolerance = distance;
                nearest = &wire;
            }
        }
    }
    return nearest;
}

std::set<NodeId> Scene::cardsIn(const QRectF& area) const {
    std::set<NodeId> ids;
    for (const SceneCard& card : m_cards) {
        if (card.box.intersects(area)) {
            ids.insert(card.id);
        }
    }
    return ids;
}

void Scene::displace(const std::set<NodeId>& ids, QPointF shift) {
    for (const NodeId id : ids) {
        if (const auto found = m_places.find(id); found != m_places.end()) {
            SceneCard& card = m_cards[found->second];
            card.box.moveTopLeft(card.home + shift);
        }
    }
    std::erase_if(m_paths,
                  [&](const auto& path) { return ids.contains(path.first.from) || ids.contains(path.first.to); });
}

QRectF toRect(const CardBox& box) {
    return {QPointF(box.corner.x, box.corner.y), QSizeF(box.size.width, box.size.height)};
}

Position snapped(QPointF point) {
    constexpr double step = 4;
    constexpr double farthest = 1e8;
    const auto snap = [&](double value) {
        return static_cast<int>(std::round(std::clamp(value, -farthest, farthest) / step) * step);
    };
    return {snap(point.x()), snap(point.y())};
}

QRectF bodyBox(const QRectF& card, std::uint32_t body) {
    return {card.left() + cards::bodyGap,
            card.top() + cards::headerHeight + body * (cards::bodyHeight + cards::bodyGap),
            card.width() - 2 * cards::bodyGap, cards::bodyHeight};
}

std::uint32_t bodyAt(const QRectF& card, QPointF point) {
    for (std::uint32_t body = 0; body < cards::mostBodiesShown; ++body) {
        if (bodyBox(card, body).contains(point)) {
            return body;
        }
    }
    return 0;
}

} // namespace heddle::ui
