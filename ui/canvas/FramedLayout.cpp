#include "ui/canvas/FramedLayout.h"

#include "engine/layout/Cards.h"
#include "engine/layout/Columns.h"
#include "engine/model/Edits.h"
#include "ui/canvas/Scene.h"

#include <algorithm>

namespace heddle::ui {

namespace {

/// A group that has been laid out, with its nodes' positions counted from the corner of its frame.
struct LaidOutGroup {
    Positions positions;
    CardSize size;
};

LaidOutGroup layOutGroup(const Topology& topology, const Group& group) {
    LaidOutGroup laid{tidy(Topology(extractNodes(topology.graph(), {group.nodes.begin(), group.nodes.end()})), {})};
    QRectF all;
    for (const auto& [id, position] : laid.positions) {
        all |= toRect({position, cardSize(topology.find(id)->operation)});
    }
    // As much below as above, so that edges enter the frame level with its cards.
    QMarginsF margins = frameMargins(group);
    margins.setTop(std::max(margins.top(), margins.bottom()));
    margins.setBottom(margins.top());
    const QRect frame = (all + margins).toRect();
    for (auto& [id, position] : laid.positions) {
        position = {position.x - frame.left(), position.y - frame.top()};
    }
    laid.size = {frame.width(), frame.height()};
    return laid;
}

/// The scope, with each node of a group replaced by the group's first.
Topology collapsedScope(const Topology& topology, Scope scope, const std::unordered_map<NodeId, NodeId>& leaders) {
    const auto leaderOf = [&](NodeId id) { return leaders.contains(id) ? leaders.at(id) : id; };
    Graph collapsed;
    std::set<EdgeEnds> joined;
    for (const NodeIndex index : topology.members(scope)) {
        const NodeId from = leaderOf(topology.node(index).id);
        if (from == topology.node(index).id) {
            collapsed.nodes.push_back(topology.graph().nodes[index]);
            collapsed.nodes.back().edit().scope = {};
        }
        for (const auto& next : topology.successors(index)) {
            if (const NodeId to = leaderOf(topology.node(next.node).id);
                from != to && joined.insert({from, to}).second) {
                collapsed.edges.push_back({from, to, next.type});
            }
        }
    }
    return Topology(std::move(collapsed));
}

} // namespace

Positions tidyWithFrames(const Topology& topology, Scope scope) {
    std::unordered_map<NodeId, NodeId> leaders;
    std::unordered_map<NodeId, LaidOutGroup> groups;
    for (const Group& group : topology.graph().groups) {
        if (topology.find(group.nodes.front())->scope == scope) {
            groups[group.nodes.front()] = layOutGroup(topology, group);
            std::ranges::for_each(group.nodes, [&](NodeId id) { leaders[id] = group.nodes.front(); });
        }
    }
    if (groups.empty()) {
        return tidy(topology, scope);
    }
    const Topology outer = collapsedScope(topology, scope, leaders);
    const std::span<const NodeIndex> members = outer.members({});
    std::vector<std::size_t> places(members.size());
    Sketch sketch;
    for (const NodeIndex index : members) {
        const Node& node = outer.node(index);
        places[index] = sketch.sizes.size();
        sketch.sizes.push_back(groups.contains(node.id) ? groups.at(node.id).size : cardSize(node.operation));
    }
    for (const NodeIndex index : members) {
        for (const auto& next : outer.successors(index)) {
            if (places[next.node] > places[index]) {
                sketch.links.push_back({places[index], places[next.node], next.type != EdgeType::Default});
            }
        }
    }
    const auto seats = suitsDot(sketch) ? dotColumns(sketch) : std::nullopt;
    const std::vector<Position> corners = arrangeInRows(sketch, seats ? *seats : layeredColumns(sketch));
    Positions positions;
    for (const NodeIndex index : members) {
        const NodeId id = outer.node(index).id;
        const Position corner = corners[places[index]];
        for (const auto& [member, inner] : groups.contains(id) ? groups.at(id).positions : Positions{{id, {}}}) {
            positions[member] = {corner.x + inner.x, corner.y + inner.y};
        }
    }
    return positions;
}

Positions placeFramedScopes(const Topology& topology, const Positions& known, const std::set<Scope>& skipped) {
    const auto isPlaced = [&](NodeIndex index) {
        return topology.node(index).position || known.contains(topology.node(index).id);
    };
    Positions positions;
    std::set<Scope> seen = skipped;
    for (const Group& group : topology.graph().groups) {
        const Scope scope = topology.find(group.nodes.front())->scope;
        if (seen.insert(scope).second && std::ranges::none_of(topology.members(scope), isPlaced)) {
            positions.merge(tidyWithFrames(topology, scope));
        }
    }
    return positions;
}

} // namespace heddle::ui
