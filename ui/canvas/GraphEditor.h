#pragma once

#include "ui/canvas/Scene.h"
#include "ui/canvas/Stencils.h"

namespace heddle::ui {

enum class Alignment : std::uint8_t { Left, Right, Top, Middle, Bottom, SpreadAcross, SpreadDown };

/// How a new node joins the graph: not at all, in the middle of an edge, or at a port.
using Joint = std::variant<std::monostate, EdgeEnds, Port>;

/// The edits that the canvas makes to the scope on show. Each is one undo step, and says through the session why it
/// cannot be made.
class GraphEditor {
public:
    GraphEditor(Session& session, const Placement& placement, SceneCache& scenes)
        : m_session(session), m_placement(placement), m_scenes(scenes) {}

    /// With its top left corner at `corner`, or below the cards that are in the way. In a frame, it joins the group.
    void add(const Stencil& stencil, QPointF corner, const Joint& joint = {});
    /// `splice` is for one node that was dropped on an edge.
    void move(const std::set<NodeId>& nodes, QPointF shift, std::optional<EdgeEnds> splice = {});
    void align(Alignment alignment);
    void connect(EdgeEnds ends);
    /// Chains the selected nodes from left to right.
    void connectSelection();
    void setEdgeType(EdgeType type);
    /// To the next type that the edge's two kinds allow.
    void cycleEdgeType();
    void removeSelection();
    /// These take a position in Graph::comments.
    void moveComment(std::size_t comment, Position corner);
    void removeComment(std::size_t comment);
    /// Any other edit that depends on where the cards are. It pins the scope's positions first.
    bool editPlaced(const QString& label, const DocumentChange& change);

    void copy();
    void cut();
    /// At `corner`, or else beside the originals.
    void paste(std::optional<QPointF> corner = {});
    void duplicate();

    /// Those of the selected nodes that have a card in the scope on show.
    std::set<NodeId> selectedCards() const;
    std::optional<std::string> whyNotSelectedEdgeType(EdgeType type) const;

private:
    const Scene& scene() const { return m_scenes.of(m_session.selection.scope()); }
    /// Folded cards are not where the document has them, so edits then give no node a position.
    bool isFolded() const { return m_placement.folds().isFolded(); }
    Document clipOfSelection() const;
    void insert(const QString& label, const std::function<Document()>& makeClip, std::optional<QPointF> corner);
    Position freeCorner(QPointF corner, CardSize size, bool avoidsFrames = false) const;
    void spliceAndMakeRoom(Graph& graph, EdgeEnds ends, NodeId node) const;

    Session& m_session;
    const Placement& m_placement;
    SceneCache& m_scenes;
};

} // namespace heddle::ui
