#include "ui/canvas/Gestures.h"

#include "engine/model/Edits.h"
#include "ui/widgets/Text.h"

#include <set>

namespace heddle::ui {
namespace {

/// What stays selected when a gesture starts.
std::set<NodeId> keptNodes(const Stage& stage, bool extends) {
    return extends ? stage.session.selection.get().nodes : std::set<NodeId>();
}

/// Adds the picked nodes, or takes them away if they are all there.
std::set<NodeId> toggled(std::set<NodeId> nodes, const std::set<NodeId>& picked) {
    if (std::ranges::includes(nodes, picked)) {
        std::erase_if(nodes, [&](NodeId id) { return picked.contains(id); });
    } else {
        nodes.insert(picked.begin(), picked.end());
    }
    return nodes;
}

bool hasEdges(const Topology& topology, NodeId node) {
    const NodeIndex index = *topology.indexOf(node);
    return !topology.predecessors(index).empty() || !topology.successors(index).empty();
}

/// The card that is at a point of the scene, or whose port is.
const SceneCard* cardToConnect(const Scene& scene, QPointF point) {
    const auto port = scene.portAt(point, 12);
    return port ? scene.find(port->node) : scene.cardAt(point);
}

} // namespace

std::optional<EdgeEnds> Stage::edgeToSplice(QPointF pointer, const QRectF& card) const {
    const Wire* wire = scene().wireAt(view.toScene(pointer), 16);
    wire = wire != nullptr ? wire : scene().wireAt(card.center(), 24);
    return wire != nullptr && wire->edges == 1 ? std::optional(wire->ends) : std::nullopt;
}

Gesture panGesture(const Stage& stage, QPointF start) {
    return {[&view = stage.view, held = stage.view.toScene(start)](QPointF point) { view.put(held, point); }};
}

Gesture minimapGesture(const Stage& stage, const Viewport& overview, QPointF centre) {
    return {[&view = stage.view, overview, centre](QPointF point) { view.put(overview.toScene(point), centre); }};
}

Gesture bandGesture(const Stage& stage, QPointF start, bool extends) {
    const std::set<NodeId> kept = keptNodes(stage, extends);
    const auto drag = [stage, kept, corner = stage.view.toScene(start)](QPointF point) {
        stage.feedback.band = QRectF(corner, stage.view.toScene(point)).normalized();
        std::set<NodeId> nodes = stage.scene().cardsIn(*stage.feedback.band);
        nodes.insert(kept.begin(), kept.end());
        stage.session.selection.select({.nodes = std::move(nodes)});
    };
    return {.drag = drag, .click = [stage, kept] { stage.session.selection.select({.nodes = kept}); }};
}

Gesture pickGesture(const Stage& stage, QPointF start, const std::set<NodeId>& picked, bool extends) {
    Gesture gesture = panGesture(stage, start);
    gesture.click = [stage, nodes = toggled(keptNodes(stage, extends), picked)] {
        stage.session.selection.select({.nodes = nodes});
    };
    return gesture;
}

Gesture moveGesture(const Stage& stage, QPointF start, NodeId grabbed, bool extends) {
    Gesture gesture = pickGesture(stage, start, {grabbed}, extends);
    std::set<NodeId> nodes = keptNodes(stage, extends || stage.session.selection.get().nodes.contains(grabbed));
    nodes.insert(grabbed);
    stage.session.selection.select({.nodes = std::move(nodes)});
    const std::set<NodeId> moved = stage.editor.selectedCards();
    const auto shiftOf = [stage, from = stage.view.toScene(start)](const SceneCard& card, QPointF point) {
        const Position corner = snapped(card.home + stage.view.toScene(point) - from);
        return QPointF(corner.x, corner.y) - card.home;
    };
    gesture.drag = [=](QPointF point) {
        if (const SceneCard* card = stage.scene().find(grabbed)) {
            stage.scene().displace(moved, shiftOf(*card, point));
            const bool maySplice = moved.size() == 1 && !hasEdges(stage.session.document.topology(), grabbed);
            stage.feedback.litEdge = maySplice ? stage.edgeToSplice(point, card->box) : std::nullopt;
        }
    };
    gesture.finish = [=](QPointF point) {
        if (const SceneCard* card = stage.scene().find(grabbed)) {
            stage.editor.move(moved, shiftOf(*card, point), stage.feedback.litEdge);
        }
    };
    gesture.end = [=] { stage.scene().displace(moved, {}); };
    return gesture;
}

Gesture frameGesture(const Stage& stage, QPointF start, const std::set<NodeId>& nodes, bool extends) {
    std::set<NodeId> selected = keptNodes(stage, extends);
    selected.insert(nodes.begin(), nodes.end());
    stage.session.selection.select({.nodes = std::move(selected)});
    Gesture gesture = moveGesture(stage, start, *nodes.begin(), true);
    gesture.click = [] {};
    return gesture;
}

Gesture commentGesture(const Stage& stage, QPointF start, const CommentBox& comment,
                       const std::function<void()>& picked) {
    const auto cornerAt = [stage, grip = stage.view.toScene(start) - comment.home](QPointF point) {
        return snapped(stage.view.toScene(point) - grip);
    };
    const auto drag = [stage, cornerAt, index = comment.comment, home = comment.home](QPointF point) {
        stage.scene().annotations().displaceComment(index, QPointF(cornerAt(point).x, cornerAt(point).y) - home);
    };
    const auto finish = [stage, cornerAt, picked, index = comment.comment](QPointF point) {
        if (index < stage.session.document.graph().comments.size()) {
            stage.editor.moveComment(index, cornerAt(point));
            picked();
        }
    };
    return {drag, finish, picked,
            [stage, index = comment.comment] { stage.scene().annotations().displaceComment(index, {}); }};
}

Gesture connectGesture(const Stage& stage, Port port, const std::function<void(QPointF)>& droppedOnNothing) {
    const auto edgeTo = [port](NodeId other) {
        return port.isOutput ? Edge{port.node, other} : Edge{other, port.node};
    };
    Gesture gesture = pickGesture(stage, {}, {port.node}, false);
    gesture.drag = [=, hasLeft = false](QPointF point) mutable {
        const SceneCard* origin = stage.scene().find(port.node);
        if (origin == nullptr) {
            return;
        }
        Feedback& feedback = stage.feedback;
        QPointF loose = stage.view.toScene(point);
        const SceneCard* card = cardToConnect(stage.scene(), loose);
        hasLeft = hasLeft || card != origin;
        if (const NodeId target = card != nullptr && hasLeft ? card->id : NodeId{};
            std::exchange(feedback.target, target) != target) {
            feedback.refusal =
                target ? qt(whyNotConnect(stage.session.document.graph(), edgeTo(target)).value_or("")) : QString();
        }
        if (feedback.target && feedback.refusal.isEmpty()) {
            loose = port.isOutput ? inputPort(card->box) : outputPort(card->box);
        }
        feedback.wire = port.isOutput ? QLineF(outputPort(origin->box), loose) : QLineF(loose, inputPort(origin->box));
    };
    gesture.finish = [=](QPointF point) {
        if (stage.feedback.target) {
            stage.editor.connect(edgeTo(stage.feedback.target).ends());
        } else if (stage.feedback.wire && cardToConnect(stage.scene(), stage.view.toScene(point)) == nullptr) {
            droppedOnNothing(point);
        }
    };
    return gesture;
}

} // namespace heddle::ui
