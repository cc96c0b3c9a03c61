#include "engine/model/Edits.h"

#include "engine/base/Error.h"
#include "engine/base/Limits.h"
#include "engine/model/Repeats.h"
#include "engine/model/Topology.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace heddle {
namespace {

const Node& existingNode(const Graph& graph, NodeId id) {
    const Node* node = graph.find(id);
    if (node == nullptr) {
        throw Error("The node is no longer in the graph.");
    }
    return *node;
}

Edge& existingEdge(Graph& graph, EdgeEnds ends) {
    const auto found = std::ranges::find(graph.edges, ends, &Edge::ends);
    if (found == graph.edges.end()) {
        throw Error("The edge is no longer in the graph.");
    }
    return *found;
}

bool hasPath(const Topology& topology, NodeIndex from, NodeIndex to) {
    std::vector<bool> seen(topology.size());
    for (std::vector pending{from}; !pending.empty();) {
        const NodeIndex index = pending.back();
        pending.pop_back();
        for (const auto& next : topology.successors(index)) {
            if (!seen[next.node]) {
                seen[next.node] = true;
                pending.push_back(next.node);
            }
        }
    }
    return seen[to];
}

void requireRoom(const Graph& graph, Scope scope) {
    if (!scope.isTop() && scope.body >= bodyCount(existingNode(graph, scope.parent).operation)) {
        throw Error("The node has no such body.");
    }
}

void requireShallow(const Graph& graph) {
    const Topology topology(graph);
    std::vector<std::uint64_t> depth(topology.size());
    for (const NodeIndex index : topology.order()) {
        const auto parent = topology.parentOf(index);
        depth[index] = parent ? depth[*parent] + 1 : 0;
        if (depth[index] + (bodyCount(topology.node(index).operation) > 0 ? 1 : 0) > limits::nesting) {
            throw Error(fmt::format("Graphs nest at most {} levels deep.", limits::nesting));
        }
    }
}

void requireDrawn(const Node& node) {
    if (node.copyOf) {
        throw Error(fmt::format("{} is a later repeat. Change the group's own node, and every repeat follows.",
                                node.name.text));
    }
}

std::string stemOfName(const std::string& name) {
    return name.substr(0, name.find_last_not_of("0123456789") + 1);
}

void renumberAnnotations(Graph& fragment, const std::unordered_map<NodeId, NodeId>& ids, Scope top) {
    for (Group& group : fragment.groups) {
        std::ranges::transform(group.nodes, group.nodes.begin(), [&](NodeId id) { return ids.at(id); });
        for (RepeatEdge& each : group.repeat ? std::span(group.repeat->edges) : std::span<RepeatEdge>()) {
            each.edge = {ids.at(each.edge.from), ids.at(each.edge.to), each.edge.type};
        }
    }
    for (Comment& comment : fragment.comments) {
        comment.scope = comment.scope.isTop() ? top : Scope{ids.at(comment.scope.parent), comment.scope.body};
    }
}

std::uint32_t highestId(const Graph& graph) {
    std::uint32_t highest = 0;
    for (const auto& node : graph.nodes) {
        highest = std::max(highest, node->id.value);
    }
    return highest;
}

} // namespace

void renameConditions(Shared<Node>& node, const std::map<NodeName, NodeName>& names) {
    const auto isAffected = [&](const Argument* argument) {
        const auto* condition = std::get_if<ConditionArgument>(argument);
        return condition != nullptr && names.contains(condition->conditional);
    };
    if (invocationOf(node->operation) == nullptr ||
        std::ranges::none_of(leafArguments(*invocationOf(node->operation)), isAffected)) {
        return;
    }
    for (Argument* argument : leafArguments(*invocationOf(node.edit().operation))) {
        if (isAffected(argument)) {
            *argument = ConditionArgument{names.at(std::get<ConditionArgument>(*argument).conditional)};
        }
    }
}

std::string uniqueName(const std::string& wanted, const std::function<bool(const std::string&)>& isTaken) {
    const std::string stem = stemOfName(wanted);
    std::string name = wanted;
    for (int number = 2; isTaken(name); ++number) {
        name = stem + std::to_string(number);
    }
    return name;
}

NodeId addNode(Graph& graph, Node node) {
    const Scope scope = std::exchange(node.scope, {});
    node.id = NodeId{1};
    return *insertNodes(graph, Graph{.nodes = {std::move(node)}}, scope, {}).begin();
}

Node& editNode(Graph& graph, NodeId id) {
    id = originalOf(existingNode(graph, id));
    return std::ranges::find_if(graph.nodes, [&](const auto& node) { return node->id == id; })->edit();
}

void setOperation(Graph& graph, NodeId id, Operation operation) {
    requireDrawn(existingNode(graph, id));
    const std::uint32_t bodies = bodyCount(operation);
    editNode(graph, id).operation = std::move(operation);
    std::set<NodeId> orphans;
    for (const auto& node : graph.nodes) {
        if (node->scope.parent == id && node->scope.body >= bodies) {
            orphans.insert(node->id);
        }
    }
    if (!orphans.empty()) {
        removeNodes(graph, orphans);
    }
    std::erase_if(graph.comments,
                  [&](const Comment& each) { return each.scope.parent == id && each.scope.body >= bodies; });
}

void renameNode(Graph& graph, NodeId id, const NodeName& name) {
    requireDrawn(existingNode(graph, id));
    const NodeName old = existingNode(graph, id).name;
    if (name.text.empty()) {
        throw Error("A node needs a name.");
    }
    if (name != old && graph.find(name) != nullptr) {
        throw Error(fmt::format("Another node is already called {}.", name.text));
    }
    editNode(graph, id).name = name;
    const std::map<NodeName, NodeName> names{{old, name}};
    for (auto& node : graph.nodes) {
        renameConditions(node, names);
    }
}

std::set<NodeId> withDescendants(const Graph& graph, std::set<NodeId> ids) {
    for (bool grew = true; grew;) {
        grew = false;
        for (const auto& node : graph.nodes) {
            grew |= !node->scope.isTop() && ids.contains(node->scope.parent) && ids.insert(node->id).second;
        }
    }
    return ids;
}

void leaveGroups(Graph& graph, const std::set<NodeId>& ids) {
    for (Group& group : graph.groups) {
        std::erase_if(group.nodes, [&](NodeId id) { return ids.contains(id); });
        if (group.repeat) {
            std::erase_if(group.repeat->edges, [&](const RepeatEdge& each) {
                return ids.contains(each.edge.from) || ids.contains(each.edge.to);
            });
        }
    }
    std::erase_if(graph.groups, [](const Group& group) { return group.nodes.empty(); });
}

void removeNodes(Graph& graph, const std::set<NodeId>& ids) {
    const std::set<NodeId> gone = withDescendants(graph, ids);
    std::erase_if(graph.nodes, [&](const auto& node) { return gone.contains(node->id); });
    std::erase_if(graph.edges, [&](const Edge& edge) { return gone.contains(edge.from) || gone.contains(edge.to); });
    const auto isGone = [&](NodeId id) { return gone.contains(id); };
    leaveGroups(graph, gone);
    std::erase_if(graph.comments, [&](const Comment& comment) { return isGone(comment.scope.parent); });
    std::erase_if(graph.dismissals, [&](const Dismissal& each) { return std::ranges::any_of(each.nodes, isGone); });
}

std::optional<std::string> whyNotEdgeType(Kind from, Kind to, EdgeType type) {
    if (isProgrammatic(type) && (from != Kind::Kernel || to != Kind::Kernel)) {
        return "A programmatic edge joins two kernels.";
    }
    if (type == EdgeType::LaunchOrder && from != Kind::Kernel) {
        return "Only a kernel has a launch-order port.";
    }
    return std::nullopt;
}

std::optional<std::string> whyNotConnect(const Graph& graph, const Edge& edge) {
    const Node* from = graph.find(edge.from);
    const Node* to = graph.find(edge.to);
    if (from == nullptr || to == nullptr) {
        return "The node is no longer in the graph.";
    }
    if (from == to) {
        return "A node cannot depend on itself.";
    }
    if (from->scope != to->scope) {
        return "An edge cannot enter or leave a nested graph. Connect the node that holds it.";
    }
    if (graph.find(edge.ends()) != nullptr) {
        return fmt::format("{} already depends on {}.", to->name.text, from->name.text);
    }
    if (const Topology topology(graph); hasPath(topology, *topology.indexOf(edge.to), *topology.indexOf(edge.from))) {
        return fmt::format("This would make a cycle: {} already runs after {}.", from->name.text, to->name.text);
    }
    return whyNotEdgeType(from->kind(), to->kind(), edge.type);
}

void addEdges(Graph& graph, std::span<const Edge> edges) {
    Graph edited = graph;
    for (const Edge& edge : edges) {
        if (const auto reason = whyNotConnect(edited, edge)) {
            throw Error(*reason);
        }
        if (!addDerivedEdge(edited, edge)) {
            edited.edges.push_back(edge);
        }
    }
    graph = std::move(edited);
}

void addEdge(Graph& graph, const Edge& edge) {
    addEdges(graph, {&edge, 1});
}

bool removeEdge(Graph& graph, EdgeEnds ends) {
    const bool existed = std::erase_if(graph.edges, [&](const Edge& edge) { return edge.ends() == ends; }) > 0;
    if (existed) {
        removeDerivedEdge(graph, ends);
    }
    return existed;
}

void setEdgeType(Graph& graph, EdgeEnds ends, EdgeType type) {
    Edge& edge = existingEdge(graph, ends);
    if (const auto reason = whyNotEdgeType(graph.find(ends.from)->kind(), graph.find(ends.to)->kind(), type)) {
        throw Error(*reason);
    }
    edge.type = type;
    addDerivedEdge(graph, {ends.from, ends.to, type});
}

void spliceNode(Graph& graph, EdgeEnds ends, NodeId node) {
    const std::ptrdiff_t place = &existingEdge(graph, ends) - graph.edges.data();
    Graph edited = graph;
    removeEdge(edited, ends);
    addEdges(edited, std::array{Edge{ends.from, node}, Edge{node, ends.to}});
    std::rotate(edited.edges.begin() + place, edited.edges.end() - 2, edited.edges.end());
    graph.edges = std::move(edited.edges);
}

Graph extractNodes(const Graph& graph, const std::set<NodeId>& ids) {
    std::set<NodeId> taken = withDescendants(graph, ids);
    Graph fragment;
    for (const auto& node : graph.nodes) {
        if (node->copyOf) {
            taken.erase(node->id);
        } else if (taken.contains(node->id)) {
            fragment.nodes.push_back(node);
            if (!taken.contains(node->scope.parent)) {
                fragment.nodes.back().edit().scope = {};
            }
        }
    }
    std::ranges::copy_if(graph.edges, std::back_inserter(fragment.edges),
                         [&](const Edge& edge) { return taken.contains(edge.from) && taken.contains(edge.to); });
    std::ranges::copy_if(graph.comments, std::back_inserter(fragment.comments),
                         [&](const Comment& comment) { return taken.contains(comment.scope.parent); });
    for (const Group& group : graph.groups) {
        if (std::ranges::all_of(group.nodes, [&](NodeId id) { return taken.contains(id); })) {
            fragment.groups.push_back(group);
        } else if (group.repeat) {
            // A part of a group, or what is nested in one, is taken as its first repeat has it.
            const std::set<NodeId> inside = withDescendants(graph, {group.nodes.begin(), group.nodes.end()});
            fragment.groups.push_back({{}, {inside.begin(), inside.end()}, group.repeat});
            setRepeat(fragment, fragment.groups.size() - 1, std::nullopt);
            fragment.groups.pop_back();
        }
    }
    return fragment;
}

std::set<NodeId> insertNodes(Graph& graph, Graph fragment, Scope scope, Position shift) {
    requireRoom(graph, scope);
    fragment = withoutCopies(std::move(fragment));
    const auto wantedName = [](const Node& node) {
        return node.name.text.empty() ? std::string(spell(node.kind())) : node.name.text;
    };
    // One new node can only meet the names that share its stem.
    const std::string stem = fragment.nodes.size() == 1 ? stemOfName(wantedName(*fragment.nodes.front())) : "";
    std::unordered_set<std::string> taken;
    for (const auto& node : graph.nodes) {
        if (node->name.text.starts_with(stem)) {
            taken.insert(node->name.text);
        }
    }
    std::uint32_t lastId = highestId(graph);
    std::unordered_map<NodeId, NodeId> ids;
    std::map<NodeName, NodeName> names;
    for (const auto& node : fragment.nodes) {
        const NodeName name(
            uniqueName(wantedName(*node), [&](const std::string& text) { return taken.contains(text); }));
        taken.insert(name.text);
        names[node->name] = name;
        ids[node->id] = NodeId{++lastId};
    }

    Graph added;
    std::set<NodeId> top;
    for (const auto& original : fragment.nodes) {
        Node node = *original;
        node.id = ids.at(node.id);
        node.name = names.at(node.name);
        if (node.scope.isTop()) {
            top.insert(node.id);
            node.scope = scope;
            if (node.position) {
                node.position = Position{node.position->x + shift.x, node.position->y + shift.y};
            }
        } else {
            node.scope.parent = ids.at(node.scope.parent);
        }
        added.nodes.emplace_back(std::move(node));
        if (fragment.nodes.size() > 1) {
            renameConditions(added.nodes.back(), names);
        }
    }
    for (const Edge& edge : fragment.edges) {
        added.edges.push_back({ids.at(edge.from), ids.at(edge.to), edge.type});
    }
    renumberAnnotations(fragment, ids, scope);
    const auto appendTo = [&](Graph& target) {
        target.groups.insert(target.groups.end(), fragment.groups.begin(), fragment.groups.end());
        target.comments.insert(target.comments.end(), fragment.comments.begin(), fragment.comments.end());
        target.nodes.insert(target.nodes.end(), added.nodes.begin(), added.nodes.end());
        target.edges.insert(target.edges.end(), added.edges.begin(), added.edges.end());
    };
    if (!scope.isTop()) {
        Graph trial = graph;
        appendTo(trial);
        requireShallow(trial);
    }
    appendTo(graph);
    return top;
}

void editOperations(Document& document, const std::function<bool(const Operation&)>& concerns,
                    const std::function<void(Operation&, const std::string& owner)>& edit) {
    for (Graph& graph : document.graphs) {
        for (Shared<Node>& node : graph.nodes) {
            if (concerns(node->operation)) {
                Node& edited = node.edit();
                edit(edited.operation, "node " + edited.name.text);
            }
        }
    }
    for (StreamProgram& program : document.streamPrograms) {
        for (StreamStep& step : program.steps) {
            if (auto* work = std::get_if<StreamWork>(&step.call); work != nullptr && concerns(work->operation)) {
                edit(work->operation, "stream call " + work->name.text);
            }
        }
    }
}

BufferName addBuffer(Document& document, Buffer buffer) {
    buffer.name.text = uniqueName(buffer.name.text,
                                  [&](const std::string& name) { return document.find(BufferName(name)) != nullptr; });
    return document.buffers.emplace_back(std::move(buffer)).name;
}

void renameBuffer(Document& document, const BufferName& from, const BufferName& to) {
    // A copy, since `from` may be one of the names that change below.
    const BufferName old(from.text);
    const auto buffer = std::ranges::find(document.buffers, old, &Buffer::name);
    if (buffer == document.buffers.end()) {
        throw Error(fmt::format("There is no buffer called {}.", old.text));
    }
    if (to.text.empty()) {
        throw Error("A buffer needs a name.");
    }
    if (to != old && document.find(to) != nullptr) {
        throw Error(fmt::format("Another buffer is already called {}.", to.text));
    }
    buffer->name = to;
    for (Graph& graph : document.graphs) {
        for (Dismissal& dismissal : graph.dismissals) {
            dismissal.buffer = dismissal.buffer == old ? to : dismissal.buffer;
        }
    }
    const auto usesIt = [&](const Operation& operation) { return std::ranges::count(buffersUsed(operation), old) > 0; };
    editOperations(document, usesIt, [&](Operation& operation, const std::string& /*owner*/) {
        for (BufferName* name : bufferNames(operation)) {
            *name = *name == old ? to : *name;
        }
    });
}

std::size_t cloneGraph(Document& document, std::size_t index) {
    Graph clone = document.graphs.at(index);
    clone.name.text =
        uniqueName(clone.name.text, [&](const std::string& name) { return document.find(GraphName(name)) != nullptr; });
    document.graphs.push_back(std::move(clone));
    return document.graphs.size() - 1;
}

void reinterpretBuffer(Document& document, const BufferName& name, ElementType type) {
    Document edited = document;
    const auto buffer = std::ranges::find(edited.buffers, name, &Buffer::name);
    if (buffer == edited.buffers.end() || buffer->type == type) {
        return;
    }
    const auto rescale = [&, old = sizeOf(buffer->type)](std::optional<std::uint64_t> elements) {
        const Bytes size = old * elements.value_or(0);
        if (size.value % sizeOf(type).value != 0) {
            throw Error(fmt::format("{} cannot be read as {}, since {} of it is no whole number of those.", name.text,
                                    spell(type), formatBytes(size)));
        }
        return elements ? std::optional(size.value / sizeOf(type).value) : elements;
    };
    const auto follow = [&](BufferRef& place, std::initializer_list<std::optional<std::uint64_t>*> counts) {
        if (place.buffer == name) {
            place.offset = rescale(place.offset).value_or(0);
            std::ranges::for_each(counts, [&](auto* count) { *count = rescale(*count); });
        }
    };
    const auto uses = [&](const Operation& operation) { return std::ranges::count(buffersUsed(operation), name) > 0; };
    editOperations(edited, uses, [&](Operation& operation, const std::string& owner) {
        if (auto* copy = std::get_if<Memcpy>(&operation)) {
            follow(copy->from, {&copy->count, &copy->fromPitch});
            follow(copy->to, {&copy->toPitch});
        } else if (auto* set = std::get_if<Memset>(&operation)) {
            if (toDouble(set->value) != 0) {
                throw Error(fmt::format("{} cannot be read as {}, since {} fills it with {}.", name.text, spell(type),
                                        owner, toText(set->value)));
            }
            follow(set->target, {&set->count, &set->pitch});
        } else if (Kernel* kernel = invocationOf(operation)) {
            for (Argument* argument : leafArguments(*kernel)) {
                if (auto* pointer = std::get_if<BufferArgument>(argument)) {
                    follow(pointer->start, {&pointer->count});
                }
            }
        }
    });
    buffer->count = rescale(buffer->count).value_or(0);
    buffer->type = type;
    buffer->columns.reset();
    if (buffer->saved) {
        buffer->saved->isTypeInferred = false;
    }
    document = std::move(edited);
}

} // namespace heddle
