#pragma once

#include "engine/model/Graph.h"

#include <QPainterPath>
#include <QString>

namespace heddle::ui {

class Scene;

/// An edge from an earlier repeat. It runs back under the frame's cards.
struct BackEdge {
    Edge edge;
    /// "i − 2".
    QString label;
    QPainterPath path;
    QPointF labelCentre;
};

struct GroupFrame {
    /// A position in Graph::groups.
    std::size_t group = 0;
    std::set<NodeId> nodes;
    /// "8 × chunk", and "i = 0…7 · side by side".
    QString title;
    QString detail;
    bool isRepeated = false;
    std::vector<BackEdge> backEdges;
    QRectF box;

    QRectF header() const { return {box.topLeft(), QSizeF(box.width(), 28)}; }
    QString caption() const { return detail.isEmpty() ? title : title + " · " + detail; }
};

struct CommentBox {
    static constexpr double width = 232;
    static constexpr double padding = 10;

    /// A position in Graph::comments.
    std::size_t comment = 0;
    QString text;
    QRectF box;
    /// Where the document has it. `box` differs during a drag.
    QPointF home;
};

/// How far each sheet of a repeated group's stack shows from behind the one before.
inline constexpr double sheetOffset = 4;
/// The room that a frame takes around its cards, without the sheets behind it.
QMarginsF frameMargins(const Group& group);

/// The frames and comments of a flat scene.
class SceneAnnotations {
public:
    SceneAnnotations() = default;
    SceneAnnotations(const Graph& graph, Scope scope, const Scene& scene);

    const std::vector<GroupFrame>& frames() const { return m_frames; }
    const std::vector<CommentBox>& comments() const { return m_comments; }
    QRectF bounds() const;

    /// These are null where there is none.
    const GroupFrame* frameAround(QPointF point) const;
    const GroupFrame* titleAt(QPointF point) const;
    const CommentBox* commentAt(QPointF point) const;

    /// Fits the frames to where the cards are now.
    void follow(const Scene& scene);
    void displaceComment(std::size_t comment, QPointF shift);

private:
    std::vector<GroupFrame> m_frames;
    std::vector<CommentBox> m_comments;
};

} // namespace heddle::ui
