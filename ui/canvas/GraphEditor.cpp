#include "ui/canvas/GraphEditor.h"

#include "engine/base/Error.h"
#include "engine/model/Edits.h"
#include "engine/rules/Fixes.h"
#include "ui/canvas/Clipboard.h"
#include "ui/canvas/Originals.h"
#include "ui/widgets/Text.h"

namespace heddle::ui {
namespace {

Position exactly(QPointF point) {
    return {qRound(point.x()), qRound(point.y())};
}

CardBox boxOfNode(const Node& node) {
    return {node.position.value_or(Position{}), cardSize(node.operation)};
}

QPointF alignedCorner(const QRectF& box, const QRectF& all, Alignment alignment) {
    switch (alignment) {
    case Alignment::Left:
        return {all.left(), box.top()};
    case Alignment::Right:
        return {all.right() - box.width(), box.top()};
    case Alignment::Top:
        return {box.left(), all.top()};
    case Alignment::Bottom:
        return {box.left(), all.bottom() - box.height()};
    default:
        return {box.left(), all.center().y() - box.height() / 2};
    }
}

/// Equal gaps between the first card and the last, which stay unless the cards would then touch.
Positions spread(std::vector<SceneCard> chosen, const QRectF& all, bool across) {
    const auto start = [&](const QRectF& box) { return across ? box.left() : box.top(); };
    const auto length = [&](const QRectF& box) { return across ? box.width() : box.height(); };
    std::ranges::stable_sort(chosen, {}, [&](const SceneCard& card) { return start(card.box); });
    double spare = length(all);
    for (const SceneCard& card : chosen) {
        spare -= length(card.box);
    }
    const double gap = std::max<double>(spare / static_cast<double>(chosen.size() - 1), cards::stackGap / 2.0);
    Positions positions;
    double next = start(all);
    for (const SceneCard& card : chosen) {
        positions[card.id] = exactly(across ? QPointF(next, card.box.top()) : QPointF(card.box.left(), next));
        next += length(card.box) + gap;
    }
    return positions;
}

} // namespace

bool GraphEditor::editPlaced(const QString& label, const DocumentChange& change) {
    return m_session.document.edit(label, [&](Document& document, Graph& graph) {
        if (!isFolded()) {
            m_placement.pin(graph, m_session.selection.scope());
        }
        change(document, graph);
    });
}

std::set<NodeId> GraphEditor::selectedCards() const {
    std::set<NodeId> nodes = selectedOriginals(m_session);
    std::erase_if(nodes, [&shown = scene()](NodeId id) { return shown.find(id) == nullptr; });
    return nodes;
}

Position GraphEditor::freeCorner(QPointF corner, CardSize size, bool avoidsFrames) const {
    std::vector<CardBox> taken;
    for (const GroupFrame& frame : avoidsFrames ? scene().annotations().frames() : std::span<const GroupFrame>()) {
        taken.push_back({exactly(frame.box.topLeft()), {qRound(frame.box.width()), qRound(frame.box.height())}});
    }
    for (const SceneCard& card : scene().cards()) {
        taken.push_back({exactly(card.home), {qRound(card.box.width()), qRound(card.box.height())}});
    }
    return freeSpot(taken, {snapped(corner), size});
}

void GraphEditor::add(const Stencil& stencil, QPointF corner, const Joint& joint) {
    NodeId id;
    const auto change = [&](Document& document, Graph& graph) {
        const auto* edge = std::get_if<EdgeEnds>(&joint);
        Node node = nodeFrom(stencil, document, graph, m_session.document.usableFacts());
        node.scope = m_session.selection.scope();
        if (!isFolded()) {
            node.position = edge != nullptr ? snapped(corner) : freeCorner(corner, cardSize(node.operation));
        }
        const QPointF centre = corner + toRect({{}, cardSize(node.operation)}).center();
        id = addNode(graph, std::move(node));
        if (const GroupFrame* frame = scene().annotations().frameAround(centre)) {
            graph.groups[frame->group].nodes.push_back(id);
        }
        if (isLoop(stencil.operation)) {
            makeLoopRunAndEnd(document, graph, id);
        }
        if (edge != nullptr) {
            spliceAndMakeRoom(graph, *edge, id);
        } else if (const auto* port = std::get_if<Port>(&joint)) {
            addEdge(graph, port->isOutput ? Edge{port->node, id} : Edge{id, port->node});
        }
    };
    if (editPlaced("Add " + stencil.label.toLower(), change)) {
        (m_session.selection.*(isFolded() ? &SelectionState::reveal : &SelectionState::select))({.nodes = {id}});
    }
}

void GraphEditor::spliceAndMakeRoom(Graph& graph, EdgeEnds ends, NodeId node) const {
    spliceNode(graph, ends, node);
    const CardBox source = boxOfNode(*graph.find(ends.from));
    const CardBox target = boxOfNode(*graph.find(ends.to));
    if (isFolded() || target.corner.x < source.right()) {
        return;
    }
    CardBox middle = boxOfNode(*graph.find(node));
    middle.corner.x = std::max(middle.corner.x, source.right() + cards::columnGap);
    Positions positions{{node, middle.corner}};
    if (const int push = middle.right() + cards::columnGap - target.corner.x; push > 0) {
        for (const SceneCard& card : scene().cards()) {
            if (card.home.x() >= source.right()) {
                positions.try_emplace(card.id, exactly(card.home + QPointF(push, 0)));
            }
        }
    }
    applyPositions(graph, positions);
}

void GraphEditor::move(const std::set<NodeId>& nodes, QPointF shift, std::optional<EdgeEnds> splice) {
    if (isFolded() || (shift.isNull() && !splice)) {
        return;
    }
    Positions positions;
    for (const NodeId id : nodes) {
        if (const SceneCard* card = scene().find(id)) {
            positions[id] = exactly(card->home + shift);
        }
    }
    if (positions.empty()) {
        return;
    }
    editPlaced(splice ? "Splice a node into an edge" : "Move " + qt(counted(positions.size(), "node")),
               [&](Document&, Graph& graph) {
                   applyPositions(graph, positions);
                   if (splice) {
                       spliceAndMakeRoom(graph, *splice, positions.begin()->first);
                   }
               });
}

void GraphEditor::align(Alignment alignment) {
    std::vector<SceneCard> chosen;
    QRectF all;
    for (const NodeId id : selectedCards()) {
        all |= chosen.emplace_back(*scene().find(id)).box;
    }
    if (chosen.size() < 2) {
        return;
    }
    Positions positions;
    if (alignment == Alignment::SpreadAcross || alignment == Alignment::SpreadDown) {
        positions = spread(chosen, all, alignment == Alignment::SpreadAcross);
    } else {
        for (const SceneCard& card : chosen) {
            positions[card.id] = exactly(alignedCorner(card.box, all, alignment));
        }
    }
    editPlaced("Align", [&](Document&, Graph& graph) { applyPositions(graph, positions); });
}

void GraphEditor::connect(EdgeEnds ends) {
    if (editPlaced("Connect", [&](Document&, Graph& graph) { addEdge(graph, {ends.from, ends.to}); })) {
        m_session.selection.select({.edge = ends});
    }
}

void GraphEditor::connectSelection() {
    const std::set<NodeId> selected = selectedCards();
    std::vector chain(selected.begin(), selected.end());
    std::ranges::stable_sort(chain, {}, [this](NodeId id) { return scene().find(id)->home.x(); });
    editPlaced("Connect", [&](Document&, Graph& graph) {
        constexpr std::size_t longestChain = 200;
        if (chain.size() > longestChain) {
            throw Error(fmt::format("Select at most {} nodes to connect at once.", longestChain));
        }
        for (std::size_t index = 1; index < chain.size(); ++index) {
            if (const Edge edge{chain[index - 1], chain[index]}; graph.find(edge.ends()) == nullptr) {
                addEdge(graph, edge);
            }
        }
    });
}

std::optional<std::string> GraphEditor::whyNotSelectedEdgeType(EdgeType type) const {
    const auto& edge = m_session.selection.get().edge;
    const Node* from = edge ? m_session.document.topology().find(edge->from) : nullptr;
    const Node* to = edge ? m_session.document.topology().find(edge->to) : nullptr;
    return from != nullptr && to != nullptr ? whyNotEdgeType(from->kind(), to->kind(), type) : "Select an edge first.";
}

void GraphEditor::setEdgeType(EdgeType type) {
    if (const auto ends = m_session.selection.get().edge) {
        m_session.document.edit("Change the edge's type",
                                [&](Document&, Graph& graph) { heddle::setEdgeType(graph, *ends, type); });
    }
}

void GraphEditor::cycleEdgeType() {
    const Edge* edge =
        m_session.selection.get().edge ? m_session.document.graph().find(*m_session.selection.get().edge) : nullptr;
    constexpr std::size_t types = spellings(EdgeType{}).size();
    for (std::size_t step = 1; edge != nullptr && step < types; ++step) {
        const auto next = static_cast<EdgeType>((static_cast<std::size_t>(edge->type) + step) % types);
        if (!whyNotSelectedEdgeType(next)) {
            setEdgeType(next);
            return;
        }
    }
    emit m_session.messages.problem(qt(whyNotSelectedEdgeType(EdgeType::Programmatic).value_or("")));
}

void GraphEditor::removeSelection() {
    const Selection selection{selectedOriginals(m_session), m_session.selection.get().edge};
    const QString what = selection.nodes.empty() ? "the edge" : qt(counted(selection.nodes.size(), "node"));
    m_session.document.edit("Delete " + what, [&](Document&, Graph& graph) {
        removeNodes(graph, selection.nodes);
        if (selection.edge) {
            removeEdge(graph, *selection.edge);
        }
    });
}

void GraphEditor::moveComment(std::size_t comment, Position corner) {
    editPlaced("Move the comment", [&](Document&, Graph& graph) { graph.comments.at(comment).position = corner; });
}

void GraphEditor::removeComment(std::size_t comment) {
    m_session.document.edit("Delete the comment", [&](Document&, Graph& graph) {
        graph.comments.erase(graph.comments.begin() + static_cast<std::ptrdiff_t>(comment));
    });
}

Document GraphEditor::clipOfSelection() const {
    Document clip = clipOf(m_session.document.get(), m_session.document.graph(), selectedOriginals(m_session));
    for (auto& node : clip.graphs.front().nodes) {
        if (!node->position) {
            node.edit().position = m_placement.positionOf(*node);
        }
    }
    return clip;
}

void GraphEditor::copy() {
    if (!m_session.selection.get().nodes.empty()) {
        writeClipboard(clipOfSelection(), m_session.document.folder());
    }
}

void GraphEditor::cut() {
    copy();
    removeSelection();
}

void GraphEditor::paste(std::optional<QPointF> corner) {
    insert("Paste", [this] { return readClipboard(m_session.document.folder()); }, corner);
}

void GraphEditor::duplicate() {
    if (!m_session.selection.get().nodes.empty()) {
        insert("Duplicate", [this] { return clipOfSelection(); }, {});
    }
}

void GraphEditor::insert(const QString& label, const std::function<Document()>& makeClip,
                         std::optional<QPointF> corner) {
    std::set<NodeId> added;
    const auto change = [&](Document& document, Graph& graph) {
        Graph fragment = adoptClip(document, makeClip());
        QRectF all;
        for (auto& node : fragment.nodes) {
            if (node->scope.isTop() && isFolded()) {
                node.edit().position.reset();
            } else if (node->scope.isTop() && node->position) {
                all |= toRect(boxOfNode(*node));
            }
        }
        const QRectF bare = all;
        for (const Group& group : fragment.groups) {
            all |= bare + frameMargins(group);
        }
        const Position to =
            freeCorner(corner.value_or(all.topLeft()), {qRound(all.width()), qRound(all.height())}, true);
        added = insertNodes(graph, fragment, m_session.selection.scope(), exactly(QPointF(to.x, to.y) - all.topLeft()));
    };
    if (editPlaced(label, change)) {
        m_session.selection.reveal({.nodes = added});
    }
}

} // namespace heddle::ui
