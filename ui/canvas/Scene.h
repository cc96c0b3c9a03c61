#pragma once

#include "engine/layout/Cards.h"
#include "ui/canvas/Placement.h"
#include "ui/canvas/Routing.h"

namespace heddle::ui {

struct SceneCard {
    NodeId id;
    Kind kind = Kind::Kernel;
    QRectF box;
    /// Where the document has it. `box` differs during a drag.
    QPointF home;
};

struct Wire {
    EdgeEnds ends;
    EdgeType type = EdgeType::Full;
    /// Positions in Scene::cards.
    std::size_t from = 0;
    std::size_t to = 0;
};

struct Port {
    NodeId node;
    bool isOutput = true;
};

/// The geometry of one scope. Building it, and each search, is one pass over flat lists; an edge's path is worked out
/// only when something asks for it.
class Scene {
public:
    Scene() = default;
    Scene(const Topology& topology, Scope scope, const Placement& placement);

    const std::vector<SceneCard>& cards() const { return m_cards; }
    const std::vector<Wire>& wires() const { return m_wires; }
    const SceneCard* find(NodeId id) const;
    const Wire* find(EdgeEnds ends) const;
    /// Around all cards, where the document has them.
    const QRectF& bounds() const { return m_bounds; }

    const QPainterPath& pathOf(const Wire& wire) const;
    /// Holds the path, without working it out.
    QRectF reachOf(const Wire& wire) const;
    /// Where a label of this size can stand near the middle of the edge without covering its two cards.
    QRectF labelBox(const Wire& wire, QSizeF size) const;

    const SceneCard* cardAt(QPointF point) const;
    std::optional<Port> portAt(QPointF point, double tolerance) const;
    const Wire* wireAt(QPointF point, double tolerance) const;
    std::set<NodeId> cardsIn(const QRectF& area) const;

    /// Shows these cards away from home, as during a drag. Other edges keep their paths, so that one can be aimed at.
    void displace(const std::set<NodeId>& ids, QPointF shift);

private:
    std::vector<SceneCard> m_cards;
    std::vector<Wire> m_wires;
    std::unordered_map<NodeId, std::size_t> m_places;
    QRectF m_bounds;
    /// Empty in a scope too large to route around cards.
    std::vector<QRectF> m_obstacles;
    mutable std::map<EdgeEnds, QPainterPath> m_paths;
};

QRectF toRect(const CardBox& box);
/// The nearest point of the grid on which gestures leave cards.
Position snapped(QPointF point);
/// The strip of a child or conditional card that shows one body.
QRectF bodyBox(const QRectF& card, std::uint32_t body);
/// The body under a point of such a card, or else its first.
std::uint32_t bodyAt(const QRectF& card, QPointF point);

} // namespace heddle::ui
