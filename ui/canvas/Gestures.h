#pragma once

#include "ui/canvas/Feedback.h"
#include "ui/canvas/GraphEditor.h"
#include "ui/canvas/Viewport.h"

namespace heddle::ui {

/// What a gesture works on. The document may change under it, so it keeps ids and asks for the scene each time.
struct Stage {
    Session& session;
    SceneCache& scenes;
    GraphEditor& editor;
    Viewport& view;
    Feedback& feedback;

    Scene& scene() const { return scenes.of(session.selection.scope()); }
    /// The edge that a card dropped with the pointer here would be spliced into.
    std::optional<EdgeEnds> edgeToSplice(QPointF pointer, const QRectF& card) const;
};

/// One press, drag and release. Points are the widget's.
struct Gesture {
    std::function<void(QPointF)> drag;
    /// The press was released after a drag, or with none.
    std::function<void(QPointF)> finish = [](QPointF) {};
    std::function<void()> click = [] {};
    /// Comes last, also if the gesture is cancelled.
    std::function<void()> end = [] {};
};

Gesture panGesture(const Stage& stage, QPointF start);
/// Centres the view on the point of the minimap that is under the pointer.
Gesture minimapGesture(const Stage& stage, const Viewport& overview, QPointF centre);
Gesture bandGesture(const Stage& stage, QPointF start, bool extends);
/// Where cards cannot be moved: a click selects these nodes, and a drag pans.
Gesture pickGesture(const Stage& stage, QPointF start, const std::set<NodeId>& picked, bool extends);
/// The document changes once, on release.
Gesture moveGesture(const Stage& stage, QPointF start, NodeId grabbed, bool extends);
/// By its title. It selects the frame's nodes, and a drag moves them.
Gesture frameGesture(const Stage& stage, QPointF start, const std::set<NodeId>& nodes, bool extends);
/// Calls `picked` once the comment has been clicked or moved.
Gesture commentGesture(const Stage& stage, QPointF start, const CommentBox& comment,
                       const std::function<void()>& picked);
/// Calls `droppedOnNothing` if it is released away from every card.
Gesture connectGesture(const Stage& stage, Port port, const std::function<void(QPointF)>& droppedOnNothing);

} // namespace heddle::ui
