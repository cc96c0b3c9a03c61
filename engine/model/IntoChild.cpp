#include "engine/model/IntoChild.h"

#include "engine/base/Error.h"
#include "engine/base/InWords.h"
#include "engine/base/Limits.h"
#include "engine/model/Edits.h"
#include "engine/model/Repeats.h"
#include "engine/model/Topology.h"

#include <algorithm>
#include <utility>

namespace heddle {

namespace {

Scope scopeToLeave(const Topology& topology, const std::set<NodeId>& ids) {
    std::set<Scope> scopes;
    for (const Shared<Node>& node : topology.graph().nodes) {
        if (!ids.contains(node->id)) {
            continue;
        }
        if (node->kind() == Kind::Conditional || node->kind() == Kind::Alloc || node->kind() == Kind::Free) {
            throw Error(fmt::format("A child graph cannot hold {}, since it takes no {} nodes.", node->name.text,
                                    inWords(node->kind())));
        }
        scopes.insert(node->scope);
    }
    if (scopes.size() != 1) {
        throw Error("A child graph needs one node or more, all from one level of the graph.");
    }
    return *scopes.begin();
}

void requireNoPathBack(const Topology& topology, const std::set<NodeId>& ids) {
    std::vector<bool> seen(topology.size());
    std::vector<NodeIndex> pending;
    for (NodeIndex index = 0; index < topology.size(); ++index) {
        if (ids.contains(topology.node(index).id)) {
            pending.push_back(index);
        }
    }
    while (!pending.empty()) {
        const Node& from = topology.node(pending.back());
        const auto successors = topology.successors(pending.back());
        pending.pop_back();
        for (const auto& next : successors) {
            const bool isInside = ids.contains(topology.node(next.node).id);
            if (isInside && !ids.contains(from.id)) {
                throw Error(fmt::format("This would make a cycle: {} would run both after and before the child graph. "
                                        "Select it too.",
                                        from.name.text));
            }
            if (!isInside && !seen[next.node]) {
                seen[next.node] = true;
                pending.push_back(next.node);
            }
        }
    }
}

void requireRoomToNest(const Topology& topology) {
    std::vector<std::uint64_t> depths(topology.size());
    for (const NodeIndex index : topology.order()) {
        const auto parent = topology.parentOf(index);
        depths[index] = parent ? depths[*parent] + 1 : 0;
        if (depths[index] + (bodyCount(topology.node(index).operation) > 0 ? 1 : 0) > limits::nesting) {
            throw Error(fmt::format("Graphs nest at most {} levels deep.", limits::nesting));
        }
    }
}

Edge endingAtChild(const Edge& edge, const std::set<NodeId>& ids, NodeId child) {
    const bool leaves = ids.contains(edge.from);
    const bool enters = ids.contains(edge.to);
    return leaves || enters ? Edge{leaves ? child : edge.from, enters ? child : edge.to} : edge;
}

/// A whole group moves along. The child node takes the place of a part of one.
void regroupAroundChild(Group& group, const std::set<NodeId>& ids, NodeId child) {
    const auto moves = [&](NodeId id) { return ids.contains(id); };
    if (std::ranges::all_of(group.nodes, moves) || std::ranges::none_of(group.nodes, moves)) {
        return;
    }
    if (std::erase_if(group.nodes, moves) == ids.size()) {
        group.nodes.push_back(child);
    } else if (group.repeat) {
        throw Error(fmt::format("Select all of the repeated group {}, or only nodes of it.", group.title));
    }
    for (RepeatEdge& each : group.repeat ? std::span(group.repeat->edges) : std::span<RepeatEdge>()) {
        each.edge = endingAtChild(each.edge, ids, child);
    }
}

} // namespace

NodeId moveIntoChild(Graph& graph, const std::set<NodeId>& ids) {
    const Topology before(withoutCopies(graph));
    const Scope scope = scopeToLeave(before, ids);
    requireNoPathBack(before, ids);
    Graph edited = graph;
    const NodeId child = addNode(edited, {.operation = Child{}, .scope = scope});
    edited = withoutCopies(std::move(edited));
    for (Shared<Node>& node : edited.nodes) {
        if (ids.contains(node->id)) {
            node.edit().scope = {child, 0};
        }
    }
    // A parent comes before its body.
    std::rotate(std::ranges::find_if(edited.nodes, [&](const Shared<Node>& node) { return ids.contains(node->id); }),
                edited.nodes.end() - 1, edited.nodes.end());
    std::set<EdgeEnds> joined;
    for (const Edge& edge : std::exchange(edited.edges, {})) {
        const Edge moved = ids.contains(edge.from) && ids.contains(edge.to) ? edge : endingAtChild(edge, ids, child);
        if (joined.insert(moved.ends()).second) {
            edited.edges.push_back(moved);
        }
    }
    std::ranges::for_each(edited.groups, [&](Group& group) { regroupAroundChild(group, ids, child); });
    requireRoomToNest(Topology(edited));
    graph = std::move(edited);
    return child;
}

} // namespace heddle
