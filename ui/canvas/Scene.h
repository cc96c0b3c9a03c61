#pragma once

#include "engine/layout/Cards.h"
#include "ui/canvas/BoxIndex.h"
#include "ui/canvas/Placement.h"
#include "ui/canvas/Routing.h"
#include "ui/canvas/SceneAnnotations.h"

namespace heddle::ui {

struct SceneCard {
    /// None for a fold.
    NodeId id;
    Kind kind = Kind::Kernel;
    QRectF box;
    /// Where the document has it. `box` differs during a drag.
    QPointF home;
    const Part* fold = nullptr;
    /// Set for an open fold, whose box is a frame around other cards.
    std::optional<std::uint32_t> shownCopy;

    /// What its edges lead to: a frame keeps its ports where the closed fold had them.
    QRectF anchor() const { return shownCopy ? QRectF(box.topLeft(), QSizeF(box.width(), cards::fold.height)) : box; }
};

struct Wire {
    /// Of the first edge, if it stands for several.
    EdgeEnds ends;
    EdgeType type = EdgeType::Default;
    /// Positions in Scene::cards.
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    std::uint32_t edges = 1;
    /// The frame that it is in, counting cards from 1; or 0.
    std::uint32_t frame = 0;
};

struct Port {
    NodeId node;
    bool isOutput = true;
};

/// The geometry of one scope, flat or folded. Building it is one pass, and a search costs about what it finds. An
/// edge's path is worked out only when something asks for it.
class Scene {
public:
    Scene() = default;
    Scene(const Session& session, Scope scope, const Placement& placement);

    /// Null for a flat scene.
    const std::shared_ptr<const FoldedGraph>& folded() const { return m_folded; }
    /// Its wires then only join the nodes in the order in which they ran.
    bool showsRunningOrder() const { return m_showsRunningOrder; }
    /// Whether it is too large to route edges around cards, or to paint all in full.
    bool isCrowded() const { return m_obstacles.empty() && !m_cards.empty(); }

    const std::vector<SceneCard>& cards() const { return m_cards; }
    const std::vector<Wire>& wires() const { return m_wires; }
    const SceneAnnotations& annotations() const { return m_annotations; }
    SceneAnnotations& annotations() { return m_annotations; }
    /// A later repeat has no card of its own, and gives that of its original.
    const SceneCard* find(NodeId id) const;
    const Wire* find(EdgeEnds ends) const;
    /// Around all cards, frames and comments, where the document has them, and the turns of edges that lead back.
    const QRectF& bounds() const { return m_bounds; }

    const QPainterPath& pathOf(const Wire& wire) const;
    /// Holds the path, without working it out.
    QRectF reachOf(const Wire& wire) const;
    /// Where a label of this size can stand near the middle of the edge without covering its two cards.
    QRectF labelBox(const Wire& wire, QSizeF size) const;

    /// Positions in `cards` and `wires`, as BoxIndex::find gives them.
    std::vector<std::uint32_t> cardsNear(const QRectF& area, double grain = 0) const;
    std::vector<std::uint32_t> wiresNear(const QRectF& area) const;
    /// Of a frame, only the header counts.
    const SceneCard* cardAt(QPointF point) const;
    std::optional<Port> portAt(QPointF point, double tolerance) const;
    const Wire* wireAt(QPointF point, double tolerance) const;
    /// The nodes of the cards and closed folds there.
    std::set<NodeId> cardsIn(const QRectF& area) const;

    std::set<NodeId> nodesOf(const SceneCard& card) const;
    /// The outermost fold whose nodes these are, or null.
    const SceneCard* foldOf(const std::set<NodeId>& ids) const;
    /// These two are for a fold. The first looks only at a few of the ids.
    bool holdsAny(const SceneCard& fold, const std::set<NodeId>& ids) const;
    const QString& titleOf(const SceneCard& fold) const { return m_titles[&fold - m_cards.data()]; }

    /// Shows these cards away from home, as during a drag. Other edges keep their paths, so that one can be aimed at.
    void displace(const std::set<NodeId>& ids, QPointF shift);

private:
    void addFlat(const Topology& topology, Scope scope, const Placement& placement);
    void addFolded(const Topology& topology, const FoldedScope& picture);
    void add(const SceneCard& card);
    void pointCopiesAtOriginals(const Graph& graph);

    std::shared_ptr<const FoldedGraph> m_folded;
    bool m_showsRunningOrder = false;
    std::vector<SceneCard> m_cards;
    std::vector<QString> m_titles;
    std::vector<Wire> m_wires;
    SceneAnnotations m_annotations;
    IdTable<NodeId> m_places;
    QRectF m_bounds;
    /// The cards of each frame, by Wire::frame. Empty in a crowded scene.
    std::map<std::uint32_t, std::vector<QRectF>> m_obstacles;
    mutable std::optional<BoxIndex> m_cardIndex;
    mutable std::optional<BoxIndex> m_wireIndex;
    mutable std::map<EdgeEnds, QPainterPath> m_paths;
};

/// The scenes of the scopes that have been looked at since the document last changed.
class SceneCache {
public:
    SceneCache(const Session& session, const Placement& placement) : m_session(session), m_placement(placement) {}

    Scene& of(Scope scope) { return m_scenes.try_emplace(scope, m_session, scope, m_placement).first->second; }
    bool isFolded(Scope scope) const { return m_placement.folds().isFolded(scope); }
    void clear() { m_scenes.clear(); }

private:
    const Session& m_session;
    const Placement& m_placement;
    std::map<Scope, Scene> m_scenes;
};

QRectF toRect(const CardBox& box);
/// The nearest point of the grid on which gestures leave cards.
Position snapped(QPointF point);
/// The strip of a child or conditional card that shows one body.
QRectF bodyBox(const QRectF& card, std::uint32_t body);
/// The body under a point of such a card, or else its first.
std::uint32_t bodyAt(const QRectF& card, QPointF point);

} // namespace heddle::ui
