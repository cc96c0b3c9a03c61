#include "ui/canvas/Scene.h"

#include "engine/model/Repeats.h"
#include "ui/model/Observed.h"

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

Scene::Scene(const Session& session, Scope scope, const Placement& placement)
    : m_showsRunningOrder(!knowsEdges(session)) {
    if (!placement.folds().isFolded(scope)) {
        addFlat(*placement.folds().drawn(), scope, placement);
        m_annotations = SceneAnnotations(session.document.graph(), scope, *this);
        m_bounds |= m_annotations.bounds();
    } else if (const auto picture = placement.folds().pictureOf(scope)) {
        addFolded(session.document.topology(), *picture);
    }
    pointCopiesAtOriginals(session.document.graph());
    for (const Wire& wire : isCrowded() ? std::span<const Wire>() : m_wires) {
        if (const QRectF from = m_cards[wire.from].box, to = m_cards[wire.to].box; leadsBack(from, to)) {
            m_bounds |= from.adjusted(0, 0, turningRoom, 0) | to.adjusted(-turningRoom, 0, 0, 0);
        }
    }
}

void Scene::add(const SceneCard& card) {
    if (card.id) {
        m_places.set(card.id, m_cards.size());
    }
    m_cards.push_back(card);
    m_bounds |= card.box;
}

void Scene::pointCopiesAtOriginals(const Graph& graph) {
    for (const Shared<Node>& node : graph.groups.empty() ? std::span<const Shared<Node>>() : graph.nodes) {
        if (const auto place = node->copyOf ? m_places.find(originalOf(*node)) : std::nullopt) {
            m_places.set(node->id, *place);
        }
    }
}

void Scene::addFlat(const Topology& topology, Scope scope, const Placement& placement) {
    const auto members = topology.members(scope);
    m_wires.reserve(members.size());
    m_cards.reserve(members.size());
    for (const NodeIndex index : members) {
        const Node& node = topology.node(index);
        if (const auto corner = placement.positionOf(node)) {
            const QRectF box = toRect({*corner, cardSize(node.operation)});
            add({node.id, node.kind(), box, box.topLeft()});
        }
    }
    for (std::uint32_t from = 0; from < m_cards.size(); ++from) {
        for (const auto& next : topology.successors(*topology.indexOf(m_cards[from].id))) {
            if (const auto to = m_places.find(topology.node(next.node).id)) {
                m_wires.push_back({{m_cards[from].id, m_cards[*to].id}, next.type, from, *to});
            }
        }
    }
    for (std::uint32_t card = 1; m_showsRunningOrder && card < m_cards.size(); ++card) {
        m_wires.push_back({{m_cards[card - 1].id, m_cards[card].id}, EdgeType::Default, card - 1, card});
    }
    constexpr std::size_t maxObstacles = 300;
    if (m_cards.size() <= maxObstacles && m_wires.size() <= 2 * maxObstacles) {
        std::ranges::transform(m_cards, std::back_inserter(m_obstacles[0]), &SceneCard::box);
    }
}

/// The picture may be of an older version of the graph, so it may have nodes that are gone.
void Scene::addFolded(const Topology& topology, const FoldedScope& picture) {
    m_folded = picture.graph;
    const auto frameOf = [](const PlacedPart& placed) { return placed.frame ? *placed.frame + 1 : 0; };
    std::vector<std::optional<std::uint32_t>> cardOf;
    for (const PlacedPart& placed : picture.view.cards) {
        const bool isFold = placed.part->kind != PartKind::Node;
        const Node* node = isFold ? nullptr : topology.find(m_folded->nodeAt(placed.part->nodes.first).id);
        if (!cardOf.emplace_back(isFold || node != nullptr ? std::optional<std::uint32_t>(m_cards.size())
                                                           : std::nullopt)) {
            continue;
        }
        const QRectF box = toRect(placed.box);
        add(isFold ? SceneCard{{}, Kind::Other, box, box.topLeft(), placed.part, placed.shownCopy}
                   : SceneCard{node->id, node->kind(), box, box.topLeft()});
        m_titles.push_back(picture.titles[cardOf.size() - 1]);
        m_obstacles[frameOf(placed)].push_back(box);
    }
    for (const Bundle& bundle : picture.view.bundles) {
        const EdgeEnds ends{m_folded->topology->node(bundle.source).id, m_folded->topology->node(bundle.target).id};
        if (cardOf[bundle.from] && cardOf[bundle.to] && topology.indexOf(ends.from) && topology.indexOf(ends.to)) {
            m_wires.push_back({ends, bundle.type, *cardOf[bundle.from], *cardOf[bundle.to], bundle.edges,
                               frameOf(picture.view.cards[bundle.from])});
        }
    }
}

const SceneCard* Scene::find(NodeId id) const {
    const auto found = m_places.find(id);
    return found ? &m_cards[*found] : nullptr;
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
        path = routeBetween(from.anchor(), to.anchor(),
                            atRest && !isCrowded() ? m_obstacles.at(wire.frame) : std::span<const QRectF>());
    }
    return path;
}

QRectF Scene::reachOf(const Wire& wire) const {
    constexpr double margin = 60;
    const QRectF ends = m_cards[wire.from].box | m_cards[wire.to].box;
    return (isCrowded() ? ends : ends | m_bounds).adjusted(-margin, -margin, margin, margin);
}

QRectF Scene::labelBox(const Wire& wire, QSizeF size) const {
    const QRectF from = m_cards[wire.from].anchor();
    const QRectF to = m_cards[wire.to].anchor();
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

std::vector<std::uint32_t> Scene::cardsNear(const QRectF& area, double grain) const {
    if (!m_cardIndex) {
        std::vector<QRectF> boxes(m_cards.size());
        std::ranges::transform(m_cards, boxes.begin(), &SceneCard::box);
        m_cardIndex.emplace(boxes);
    }
    return m_cardIndex->find(area, grain);
}

std::vector<std::uint32_t> Scene::wiresNear(const QRectF& area) const {
    if (!m_wireIndex) {
        std::vector<QRectF> boxes(m_wires.size());
        std::ranges::transform(m_wires, boxes.begin(), [this](const Wire& wire) { return reachOf(wire); });
        m_wireIndex.emplace(boxes);
    }
    return m_wireIndex->find(area);
}

const SceneCard* Scene::cardAt(QPointF point) const {
    const std::vector<std::uint32_t> near = cardsNear({point, point});
    const SceneCard* card = near.empty() ? nullptr : &m_cards[near.back()];
    return card != nullptr && card->shownCopy && point.y() > card->box.top() + cards::frameHeader - 10 ? nullptr : card;
}

std::optional<Port> Scene::portAt(QPointF point, double tolerance) const {
    const auto isNear = [&](QPointF port) {
        return std::abs(port.x() - point.x()) <= tolerance && std::abs(port.y() - point.y()) <= tolerance;
    };
    for (const std::uint32_t index :
         cardsNear(QRectF(point, point).adjusted(-tolerance, -tolerance, tolerance, tolerance))) {
        const SceneCard& card = m_cards[index];
        if (const bool isOutput = isNear(outputPort(card.box)); card.id && (isOutput || isNear(inputPort(card.box)))) {
            return Port{card.id, isOutput};
        }
    }
    return std::nullopt;
}

const Wire* Scene::wireAt(QPointF point, double tolerance) const {
    // Where more edges than this pass, nobody can aim at one of them.
    int allowance = 1000;
    const Wire* nearest = nullptr;
    for (const std::uint32_t index : wiresNear({point, point})) {
        if (const Wire& wire = m_wires[index];
            !m_showsRunningOrder && allowance-- > 0 &&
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
    for (const std::uint32_t index : cardsNear(area)) {
        if (const SceneCard& card = m_cards[index]; !card.shownCopy && card.box.intersects(area)) {
            ids.merge(nodesOf(card));
        }
    }
    return ids;
}

std::set<NodeId> Scene::nodesOf(const SceneCard& card) const {
    return card.fold != nullptr ? m_folded->idsOf(card.fold->nodes) : std::set{card.id};
}

const SceneCard* Scene::foldOf(const std::set<NodeId>& ids) const {
    const auto isIt = [&](const SceneCard& card) {
        return card.fold != nullptr && m_folded->isWhole(card.fold->nodes, ids);
    };
    const auto found = m_folded ? std::ranges::find_if(m_cards, isIt) : m_cards.end();
    return found == m_cards.end() ? nullptr : &*found;
}

bool Scene::holdsAny(const SceneCard& fold, const std::set<NodeId>& ids) const {
    constexpr std::ptrdiff_t maxTried = 16;
    const Stretch nodes = fold.fold->nodes;
    return ids.contains(m_folded->nodeAt(nodes.first).id) ||
           std::any_of(ids.begin(), std::next(ids.begin(), std::min(maxTried, std::ssize(ids))), [&](NodeId id) {
               const auto place = m_folded->placeOf(id);
               return place && nodes.contains(*place);
           });
}

void Scene::displace(const std::set<NodeId>& ids, QPointF shift) {
    for (const NodeId id : ids) {
        if (const auto found = m_places.find(id)) {
            SceneCard& card = m_cards[*found];
            card.box.moveTopLeft(card.home + shift);
        }
    }
    m_annotations.follow(*this);
    m_cardIndex.reset();
    m_wireIndex.reset();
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
    for (std::uint32_t body = 0; body < cards::maxBodiesShown; ++body) {
        if (bodyBox(card, body).contains(point)) {
            return body;
        }
    }
    return 0;
}

} // namespace heddle::ui
