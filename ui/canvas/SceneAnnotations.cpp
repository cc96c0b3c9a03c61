#include "ui/canvas/SceneAnnotations.h"

#include "ui/canvas/Drawing.h"
#include "ui/canvas/Scene.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Theme.h"

#include <QFontMetricsF>
#include <algorithm>
#include <ranges>

namespace heddle::ui {

namespace {

constexpr double laneHeight = 22;

QMarginsF marginsWithLanes(std::size_t lanes) {
    const double side = lanes > 0 ? 30 : 18;
    return {side, 40, side, 16 + laneHeight * static_cast<double>(lanes)};
}

/// Out of `from`, down to the lane, back along it, and up into `to`.
QPainterPath pathAlongLane(QPointF from, QPointF to, double lane, double reach) {
    constexpr double radius = 6;
    const std::array corners{from,
                             QPointF(from.x() + reach - 4, from.y()),
                             QPointF(from.x() + reach - 4, lane),
                             QPointF(to.x() - reach - 4, lane),
                             QPointF(to.x() - reach - 4, to.y()),
                             to};
    const auto towards = [&](QPointF corner, QPointF other) {
        const double length = std::max(QLineF(corner, other).length(), 1.0);
        return corner + (other - corner) * std::min(radius / length, 0.5);
    };
    QPainterPath path(from);
    for (std::size_t index = 1; index + 1 < corners.size(); ++index) {
        path.lineTo(towards(corners.at(index), corners.at(index - 1)));
        path.quadTo(corners.at(index), towards(corners.at(index), corners.at(index + 1)));
    }
    path.lineTo(corners.back());
    return path;
}

GroupFrame frameOfGroup(const Group& group, std::size_t index) {
    GroupFrame frame{index, {group.nodes.begin(), group.nodes.end()}, qt(group.title)};
    if (const auto& repeat = group.repeat) {
        const QString range = repeat->count > 1 ? "0…" + QString::number(repeat->count - 1) : "0";
        frame.isRepeated = true;
        frame.title = QString::number(repeat->count) + " × " + frame.title;
        frame.detail = qt(repeat->index) + " = " + range + (repeat->isChained ? " · chained" : " · side by side");
        for (const auto& [edge, back] : repeat->edges) {
            frame.backEdges.push_back({edge, qt(repeat->index) + " − " + QString::number(back)});
        }
    }
    return frame;
}

CommentBox boxOfComment(const Comment& comment, std::size_t index) {
    constexpr qsizetype longestShown = 2000;
    constexpr double inner = CommentBox::width - 2 * CommentBox::padding;
    const QString whole = qt(comment.text);
    const QString text = whole.size() > longestShown ? whole.left(longestShown) + "…" : whole;
    const double height =
        QFontMetricsF(cardFont(TextStyle::Body)).boundingRect({0, 0, inner, 1e6}, Qt::TextWordWrap, text).height();
    const QPointF corner(comment.position.x, comment.position.y);
    return {index, text, {corner, QSizeF(CommentBox::width, height + 2 * CommentBox::padding)}, corner};
}

template <class Item, class Test>
const Item* topmost(const std::vector<Item>& items, const Test& test) {
    const auto found = std::find_if(items.rbegin(), items.rend(), test);
    return found != items.rend() ? &*found : nullptr;
}

} // namespace

QMarginsF frameMargins(const Group& group) {
    return marginsWithLanes(group.repeat ? group.repeat->edges.size() : 0);
}

SceneAnnotations::SceneAnnotations(const Graph& graph, Scope scope, const Scene& scene) {
    for (std::size_t index = 0; index < graph.groups.size(); ++index) {
        if (std::ranges::all_of(graph.groups[index].nodes, [&](NodeId id) { return scene.find(id) != nullptr; })) {
            m_frames.push_back(frameOfGroup(graph.groups[index], index));
        }
    }
    for (std::size_t index = 0; index < graph.comments.size(); ++index) {
        if (graph.comments[index].scope == scope) {
            m_comments.push_back(boxOfComment(graph.comments[index], index));
        }
    }
    follow(scene);
}

void SceneAnnotations::follow(const Scene& scene) {
    for (GroupFrame& frame : m_frames) {
        QRectF all;
        for (const NodeId id : frame.nodes) {
            all |= scene.find(id)->box;
        }
        frame.box = all + marginsWithLanes(frame.backEdges.size());
        for (std::size_t index = 0; index < frame.backEdges.size(); ++index) {
            BackEdge& back = frame.backEdges[index];
            const QPointF from = outputPort(scene.find(back.edge.from)->box);
            const QPointF to = inputPort(scene.find(back.edge.to)->box);
            const double lane = all.bottom() + laneHeight * static_cast<double>(index + 1) - 2;
            back.path = pathAlongLane(from, to, lane, 16 + 4 * static_cast<double>(index % 2));
            back.labelCentre = {(from.x() + to.x()) / 2, lane};
        }
    }
}

void SceneAnnotations::displaceComment(std::size_t comment, QPointF shift) {
    if (const auto found = std::ranges::find(m_comments, comment, &CommentBox::comment); found != m_comments.end()) {
        found->box.moveTopLeft(found->home + shift);
    }
}

QRectF SceneAnnotations::bounds() const {
    QRectF all;
    for (const GroupFrame& frame : m_frames) {
        all |= frame.box.adjusted(0, 0, 2 * sheetOffset, 2 * sheetOffset);
    }
    for (const CommentBox& comment : m_comments) {
        all |= comment.box;
    }
    return all;
}

const GroupFrame* SceneAnnotations::frameAround(QPointF point) const {
    return topmost(m_frames, [&](const GroupFrame& frame) { return frame.box.contains(point); });
}

const GroupFrame* SceneAnnotations::titleAt(QPointF point) const {
    return topmost(m_frames, [&](const GroupFrame& frame) { return frame.header().contains(point); });
}

const CommentBox* SceneAnnotations::commentAt(QPointF point) const {
    return topmost(m_comments, [&](const CommentBox& comment) { return comment.box.contains(point); });
}

} // namespace heddle::ui
