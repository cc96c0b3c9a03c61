#include "ui/canvas/GroupCommands.h"

#include "engine/model/Edits.h"
#include "engine/model/IntoChild.h"
#include "engine/model/Repeats.h"
#include "ui/canvas/Originals.h"

#include <algorithm>

namespace heddle::ui {

namespace {

QRectF placedBox(const Node& node) {
    return node.position ? toRect({*node.position, cardSize(node.operation)}) : QRectF();
}

/// A row for each repeat. The cards that were under the frame move down.
Positions rowsOfRepeats(const Graph& graph, const Group& group, std::uint64_t count) {
    const std::set<NodeId> members(group.nodes.begin(), group.nodes.end());
    const Scope scope = graph.find(group.nodes.front())->scope;
    QRectF first;
    for (const Shared<Node>& node : graph.nodes) {
        first |= members.contains(node->id) ? placedBox(*node) : QRectF();
    }
    const double step = first.height() + cards::stackGap / 2.0;
    Positions positions;
    for (const Shared<Node>& node : graph.nodes) {
        const QRectF box = node->scope == scope && !members.contains(node->id) ? placedBox(*node) : QRectF();
        if (box.isNull()) {
            continue;
        }
        if (const auto& copy = node->copyOf; copy && members.contains(copy->original)) {
            positions[node->id] = snapped(box.topLeft() + QPointF(0, step * copy->repeat));
        } else if (box.top() >= first.bottom() && box.left() < first.right() && first.left() < box.right()) {
            positions[node->id] = snapped(box.topLeft() + QPointF(0, step * static_cast<double>(count - 1)));
        }
    }
    return positions;
}

} // namespace

std::optional<std::size_t> groupAtSelection(const Session& session) {
    const std::vector<Group>& groups = session.document.graph().groups;
    const std::set<NodeId> selected = groups.empty() ? std::set<NodeId>() : selectedOriginals(session);
    const auto found = std::ranges::find_if(groups, [&](const Group& group) {
        return std::ranges::count_if(group.nodes, [&](NodeId id) { return selected.contains(id); }) ==
               std::ssize(selected);
    });
    return selected.empty() || found == groups.end() ? std::nullopt
                                                     : std::optional<std::size_t>(found - groups.begin());
}

bool isRepeatSelected(const Session& session) {
    const auto group = groupAtSelection(session);
    return group && session.document.graph().groups[*group].repeat;
}

std::size_t gatherIntoGroup(Graph& graph, const std::set<NodeId>& nodes) {
    const auto isChosen = [&](NodeId id) { return nodes.contains(id); };
    const auto isTouched = [&](const Group& group) { return std::ranges::any_of(group.nodes, isChosen); };
    const auto first = std::ranges::find_if(graph.groups, isTouched);
    if (std::ranges::count_if(graph.groups, isTouched) != 1 || !std::ranges::all_of(first->nodes, isChosen)) {
        const auto isTaken = [&](const std::string& title) {
            return std::ranges::count(graph.groups, title, &Group::title) > 0;
        };
        return addGroup(graph, uniqueName("group", isTaken), nodes);
    }
    const Group old = std::move(*first);
    graph.groups.erase(first);
    const std::size_t grown = addGroup(graph, old.title, nodes);
    graph.groups[grown].repeat = old.repeat;
    return grown;
}

void frameSelection(Session& session) {
    session.document.edit(
        "Frame", [&](Document& /*document*/, Graph& graph) { gatherIntoGroup(graph, selectedOriginals(session)); });
}

void removeSelectedFrame(Session& session) {
    if (const auto group = groupAtSelection(session)) {
        session.document.edit("Remove the frame", [index = *group](Document& /*document*/, Graph& graph) {
            setRepeat(graph, index, std::nullopt);
            graph.groups.erase(graph.groups.begin() + static_cast<std::ptrdiff_t>(index));
        });
    }
}

void unrollSelection(Session& session, GraphEditor& editor) {
    if (const auto group = groupAtSelection(session)) {
        editor.editPlaced("Unroll", [index = *group](Document& document, Graph& graph) {
            // The copies take the positions that have just been pinned.
            resolve(document);
            const Group& whole = graph.groups[index];
            const Positions positions = rowsOfRepeats(graph, whole, whole.repeat ? whole.repeat->count : 1);
            unroll(graph, index);
            applyPositions(graph, positions);
        });
    }
}

void moveSelectionIntoChild(Session& session, GraphEditor& editor) {
    const std::set<NodeId> nodes = selectedOriginals(session);
    NodeId child;
    const auto change = [&](Document& /*document*/, Graph& graph) {
        child = moveIntoChild(graph, nodes);
        const Scope scope = graph.find(child)->scope;
        QRectF vacated;
        std::vector<CardBox> taken;
        for (const Shared<Node>& node : graph.nodes) {
            if (nodes.contains(node->id)) {
                vacated |= placedBox(*node);
            } else if (const auto& corner = node->position; corner && node->scope == scope) {
                taken.push_back({*corner, cardSize(node->operation)});
            }
        }
        if (!vacated.isNull()) {
            const CardSize size = cardSize(Child{});
            const Position corner = snapped(vacated.center() - QPointF(size.width, size.height) / 2);
            editNode(graph, child).position = freeSpot(taken, {corner, size});
        }
    };
    if (editor.editPlaced("Move into a child graph", change)) {
        session.selection.reveal({.nodes = {child}});
    }
}

} // namespace heddle::ui
