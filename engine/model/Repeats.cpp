#include "engine/model/Repeats.h"

#include "engine/base/Limits.h"
#include "engine/model/ConstantEdits.h"
#include "engine/model/Edits.h"
#include "engine/model/Expression.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

namespace heddle {

namespace {

void replaceIndex(Operation& operation, const std::string& index, const std::string& text) {
    if (Formulas* formulas = formulasOf(operation)) {
        for (auto& [key, formula] : *formulas) {
            formula.text = withReplaced(formula.text, index, text);
        }
    }
}

std::set<NodeId> originalsOf(const Graph& graph, const Group& group) {
    std::set<NodeId> ids = withDescendants(graph, {group.nodes.begin(), group.nodes.end()});
    for (const Shared<Node>& node : graph.nodes) {
        if (node->copyOf) {
            ids.erase(node->id);
        }
    }
    return ids;
}

void replaceIndexIn(Graph& graph, const Group& group, const std::string& text) {
    const std::set<NodeId> originals = originalsOf(graph, group);
    for (Shared<Node>& node : graph.nodes) {
        if (originals.contains(node->id) && group.repeat) {
            replaceIndex(node.edit().operation, group.repeat->index, text);
        }
    }
}

NodeName nameOfCopy(const NodeName& original, std::uint64_t repeat) {
    return NodeName(fmt::format("{}[{}]", original.text, repeat));
}

class Expansion {
public:
    Expansion(Graph& graph, const ConstantValues& constants) : m_graph(graph), m_constants(constants) {
        for (const Shared<Node>& node : graph.nodes) {
            m_lastId = std::max(m_lastId, node->id.value);
            if (node->copyOf) {
                m_old.emplace(*node->copyOf, node);
            } else {
                m_names.insert(node->name.text);
            }
        }
        graph = withoutCopies(std::move(graph));
    }

    std::set<NodeId> run() && {
        std::uint64_t size = m_graph.nodes.size();
        std::set<NodeId> all;
        for (const Group& group : m_graph.groups) {
            for (const NodeId id : group.repeat ? originalsOf(m_graph, group) : std::set<NodeId>()) {
                if (!m_standings.emplace(id, Standing{&group, &*group.repeat, {id}}).second) {
                    throw Error(fmt::format("The repeated group {} lies inside another, and repeats do not nest.",
                                            group.title));
                }
                all.insert(id);
                size = saturatingSum(size, group.repeat->count - 1);
            }
            if (size > limits::nodes) {
                throw Error(fmt::format("With {} repeats of {}, the graph passes the limit of {} nodes.",
                                        group.repeat ? group.repeat->count : 1, group.title, limits::nodes));
            }
        }
        const std::vector<Edge> drawn = m_graph.edges;
        for (const Group& group : m_graph.groups) {
            if (group.repeat) {
                addNodes(group, *group.repeat);
            }
        }
        std::ranges::for_each(drawn, [&](const Edge& edge) { copyEdge(edge); });
        for (const Group& group : m_graph.groups) {
            if (group.repeat) {
                joinRepeats(group, *group.repeat, drawn);
            }
        }
        return all;
    }

private:
    struct Standing {
        const Group* group = nullptr;
        const Repeat* repeat = nullptr;
        /// The node in each repeat.
        std::vector<NodeId> ids;
    };

    void addNodes(const Group& group, const Repeat& repeat) {
        ConstantValues withIndex = m_constants;
        withIndex[repeat.index] = Number::integer(0);
        std::vector<Node> originals;
        for (Shared<Node>& node : m_graph.nodes) {
            if (const auto found = m_standings.find(node->id);
                found != m_standings.end() && found->second.group == &group) {
                recompute(originals.emplace_back(*node).operation, node->name, withIndex);
                node = originals.back() == *node ? node : Shared<Node>(originals.back());
            }
        }
        for (std::uint32_t index = 1; index < repeat.count; ++index) {
            std::map<NodeName, NodeName> names;
            for (const Node& original : originals) {
                const auto old = m_old.find({original.id, index});
                m_standings[original.id].ids.push_back(old != m_old.end() ? old->second->id : NodeId{++m_lastId});
                names[original.name] = nameOfCopy(original.name, index);
            }
            std::ranges::for_each(originals, [&](const Node& original) { addCopy(original, repeat, index, names); });
        }
    }

    void addCopy(Node copy, const Repeat& repeat, std::uint32_t index, const std::map<NodeName, NodeName>& names) {
        const CopyOf source{copy.id, index};
        copy.copyOf = source;
        copy.id = m_standings[copy.id].ids[index];
        copy.name = names.at(copy.name);
        if (m_names.contains(copy.name.text)) {
            throw Error(fmt::format("A repeat needs the name {}, which another node has.", copy.name.text));
        }
        if (const auto parent = m_standings.find(copy.scope.parent); parent != m_standings.end()) {
            copy.scope.parent = parent->second.ids[index];
        }
        replaceIndex(copy.operation, repeat.index, std::to_string(index));
        recompute(copy.operation, copy.name, m_constants);
        Shared<Node> made(std::move(copy));
        renameConditions(made, names);
        const auto old = m_old.find(source);
        m_graph.nodes.push_back(old != m_old.end() && old->second == made ? old->second : made);
    }

    void add(NodeId from, NodeId to, EdgeType type) {
        if (m_graph.edges.size() >= limits::edges) {
            throw Error(fmt::format("With its repeats, the graph passes the limit of {} edges.", limits::edges));
        }
        m_graph.edges.push_back({from, to, type});
    }

    /// An edge across a group's border stands for one at each repeat. In a chain, the first and the last suffice.
    std::vector<NodeId> endsAt(NodeId id, bool isSource) const {
        const auto found = m_standings.find(id);
        if (found == m_standings.end() ||
            (found->second.repeat->isChained && (!isSource || found->second.ids.size() == 1))) {
            return {id};
        }
        return found->second.repeat->isChained ? std::vector{id, found->second.ids.back()} : found->second.ids;
    }

    void copyEdge(const Edge& edge) {
        const auto from = m_standings.find(edge.from);
        const auto to = m_standings.find(edge.to);
        if (from != m_standings.end() && to != m_standings.end() && from->second.group == to->second.group) {
            for (std::size_t index = 1; index < from->second.ids.size(); ++index) {
                add(from->second.ids[index], to->second.ids[index], edge.type);
            }
            return;
        }
        const std::vector<NodeId> targets = endsAt(edge.to, false);
        for (const NodeId source : endsAt(edge.from, true)) {
            for (const NodeId target : targets) {
                if (source != edge.from || target != edge.to) {
                    add(source, target, edge.type);
                }
            }
        }
    }

    void joinRepeats(const Group& group, const Repeat& repeat, const std::vector<Edge>& drawn) {
        const std::set<NodeId> members(group.nodes.begin(), group.nodes.end());
        std::set<NodeId> roots = repeat.isChained ? members : std::set<NodeId>();
        std::set<NodeId> leaves = roots;
        for (const Edge& edge : drawn) {
            if (members.contains(edge.from) && members.contains(edge.to)) {
                leaves.erase(edge.from);
                roots.erase(edge.to);
            }
        }
        std::vector<RepeatEdge> edges = repeat.edges;
        for (const NodeId leaf : leaves) {
            std::ranges::for_each(roots, [&](NodeId root) { edges.push_back({{leaf, root}}); });
        }
        std::set<std::pair<EdgeEnds, std::uint64_t>> joined;
        for (const auto& [edge, back] : edges) {
            for (std::uint64_t index = joined.emplace(edge.ends(), back).second ? back : repeat.count;
                 index < repeat.count; ++index) {
                add(m_standings.at(edge.from).ids[index - back], m_standings.at(edge.to).ids[index], edge.type);
            }
        }
    }

    Graph& m_graph;
    const ConstantValues& m_constants;
    /// They keep their ids, and stay shared if they have not changed.
    std::map<CopyOf, Shared<Node>> m_old;
    std::unordered_set<std::string> m_names;
    std::unordered_map<NodeId, Standing> m_standings;
    std::uint32_t m_lastId = 0;
};

void requireSound(const Group& group, const Repeat& repeat, const ConstantValues& constants,
                  std::span<const Buffer> buffers) {
    if (repeat.count == 0) {
        throw Error(fmt::format("The group {} must stand at least once.", group.title));
    }
    if (!isIdentifier(repeat.index) || constants.contains(repeat.index) ||
        std::ranges::count(buffers, BufferName(repeat.index), &Buffer::name) > 0) {
        throw Error(
            fmt::format("The index of {} cannot be called \"{}\". It needs a name of letters, digits and _ that no "
                        "constant or buffer has.",
                        group.title, repeat.index));
    }
    for (const auto& [edge, back] : repeat.edges) {
        if (back == 0 || std::ranges::count(group.nodes, edge.from) == 0 ||
            std::ranges::count(group.nodes, edge.to) == 0) {
            throw Error(fmt::format(
                "An edge between the repeats of {} must join two of its nodes, and go back 1 or more.", group.title));
        }
    }
}

/// What an edge at a copy is derived from: a drawn edge, or else one between the repeats of `repeat`.
struct EdgeOrigin {
    EdgeEnds ends;
    Repeat* repeat = nullptr;
    std::int64_t back = 0;
};

std::optional<EdgeOrigin> originOf(Graph& graph, EdgeEnds ends) {
    const Node* from = graph.find(ends.from);
    const Node* to = graph.find(ends.to);
    if (from == nullptr || to == nullptr || (!from->copyOf && !to->copyOf)) {
        return std::nullopt;
    }
    const auto repeatOf = [](const Node& node) -> std::int64_t { return node.copyOf ? node.copyOf->repeat : 0; };
    EdgeOrigin origin{{originalOf(*from), originalOf(*to)}, nullptr, repeatOf(*to) - repeatOf(*from)};
    for (Group& group : graph.groups) {
        if (origin.back != 0 && group.repeat && &group == groupOf(graph, ends.from) &&
            &group == groupOf(graph, ends.to)) {
            origin.repeat = &*group.repeat;
        }
    }
    return origin;
}

} // namespace

const Group* groupOf(const Graph& graph, NodeId id) {
    const Node* node = graph.groups.empty() ? nullptr : graph.find(id);
    const auto found = std::ranges::find_if(graph.groups, [&](const Group& group) {
        return node != nullptr && std::ranges::count(group.nodes, originalOf(*node)) > 0;
    });
    return found != graph.groups.end() ? &*found : nullptr;
}

Graph withoutCopies(Graph graph) {
    std::unordered_set<NodeId> copies;
    std::erase_if(graph.nodes,
                  [&](const Shared<Node>& node) { return node->copyOf && copies.insert(node->id).second; });
    if (!copies.empty()) {
        std::erase_if(graph.edges,
                      [&](const Edge& edge) { return copies.contains(edge.from) || copies.contains(edge.to); });
    }
    return graph;
}

std::set<NodeId> expandRepeats(Graph& graph, const ConstantValues& constants, std::span<const Buffer> buffers) {
    bool hasRepeat = false;
    for (const Group& group : graph.groups) {
        if (group.repeat) {
            requireSound(group, *group.repeat, constants, buffers);
            hasRepeat = true;
        }
    }
    if (!hasRepeat &&
        std::ranges::none_of(graph.nodes, [](const Shared<Node>& node) { return node->copyOf.has_value(); })) {
        return {};
    }
    return Expansion(graph, constants).run();
}

std::size_t addGroup(Graph& graph, std::string title, const std::set<NodeId>& nodes) {
    Group group{std::move(title)};
    std::set<Scope> scopes;
    for (const Shared<Node>& node : graph.nodes) {
        if (nodes.contains(node->id)) {
            if (const Group* old = groupOf(graph, node->id); old != nullptr && old->repeat) {
                throw Error(fmt::format("{} is already in the repeated group {}.", node->name.text, old->title));
            }
            group.nodes.push_back(node->id);
            scopes.insert(node->scope);
        }
    }
    if (scopes.size() != 1) {
        throw Error("A group needs one node or more, all at one level of the graph.");
    }
    for (Group& old : graph.groups) {
        std::erase_if(old.nodes, [&](NodeId id) { return nodes.contains(id); });
    }
    std::erase_if(graph.groups, [](const Group& old) { return old.nodes.empty(); });
    graph.groups.push_back(std::move(group));
    return graph.groups.size() - 1;
}

void setRepeat(Graph& graph, std::size_t group, std::optional<Repeat> repeat) {
    replaceIndexIn(graph, graph.groups.at(group), repeat ? repeat->index : "0");
    graph.groups[group].repeat = std::move(repeat);
}

void unroll(Graph& graph, std::size_t group) {
    const std::set<NodeId> originals = originalsOf(graph, graph.groups.at(group));
    std::vector<NodeId>& members = graph.groups[group].nodes;
    const std::set<NodeId> drawn(members.begin(), members.end());
    setRepeat(graph, group, std::nullopt);
    for (Shared<Node>& node : graph.nodes) {
        if (node->copyOf && originals.contains(originalOf(*node))) {
            if (drawn.contains(originalOf(*node))) {
                members.push_back(node->id);
                node.edit().position.reset();
            }
            node.edit().copyOf.reset();
        }
    }
}

Graph unrolled(Graph graph) {
    for (std::size_t group = 0; group < graph.groups.size(); ++group) {
        if (graph.groups[group].repeat) {
            unroll(graph, group);
        }
    }
    return graph;
}

bool addDerivedEdge(Graph& graph, const Edge& edge) {
    const auto origin = originOf(graph, edge.ends());
    if (!origin) {
        return false;
    }
    const Edge drawn{origin->ends.from, origin->ends.to, edge.type};
    if (origin->repeat != nullptr && origin->back < 0) {
        throw Error("An edge between repeats leads from an earlier one to a later one.");
    }
    removeDerivedEdge(graph, edge.ends());
    if (origin->repeat != nullptr) {
        origin->repeat->edges.push_back({drawn, static_cast<std::uint64_t>(origin->back)});
    } else {
        addEdge(graph, drawn);
    }
    return true;
}

bool removeDerivedEdge(Graph& graph, EdgeEnds ends) {
    const auto origin = originOf(graph, ends);
    if (origin && origin->repeat != nullptr) {
        std::erase_if(origin->repeat->edges, [&](const RepeatEdge& each) {
            return each.edge.ends() == origin->ends && std::cmp_equal(each.back, origin->back);
        });
    } else if (origin) {
        removeEdge(graph, origin->ends);
    }
    return origin.has_value();
}

} // namespace heddle
