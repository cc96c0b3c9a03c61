#include "engine/layout/folding/RepeatEdit.h"

#include "engine/base/Error.h"
#include "engine/layout/folding/OpenFolds.h"
#include "engine/model/Edits.h"
#include "engine/model/Snapshot.h"

#include <ranges>

namespace heddle {

namespace {

struct GraphEdit {
    /// As they are now. Null for one that was removed.
    std::map<NodeIndex, const Node*> changed;
    std::vector<const Node*> added;
    /// Nothing for one that was removed.
    std::map<EdgeEnds, std::optional<EdgeType>> edges;
};

GraphEdit editBetween(const Topology& before, const Topology& after) {
    GraphEdit edit;
    for (NodeIndex index = 0; index < before.size(); ++index) {
        const Node& old = before.node(index);
        if (const Node* now = after.find(old.id);
            now == nullptr || now->operation != old.operation || now->isDisabled != old.isDisabled) {
            edit.changed[index] = now;
        }
    }
    for (const Shared<Node>& node : after.graph().nodes) {
        if (before.find(node->id) == nullptr) {
            edit.added.push_back(&*node);
        }
    }
    std::map<EdgeEnds, EdgeType> old;
    for (const Edge& edge : before.graph().edges) {
        old[edge.ends()] = edge.type;
    }
    for (const Edge& edge : after.graph().edges) {
        if (const auto was = old.extract(edge.ends()); !was || was.mapped() != edge.type) {
            edit.edges[edge.ends()] = edge.type;
        }
    }
    for (const EdgeEnds ends : std::views::keys(old)) {
        edit.edges[ends] = std::nullopt;
    }
    return edit;
}

/// Every pointer of a node, by its argument and its byte there.
std::map<std::pair<std::size_t, std::size_t>, BufferName> pointersByPlace(const Node& node) {
    std::map<std::pair<std::size_t, std::size_t>, BufferName> pointers;
    for (const NodeTensor& tensor : tensorsOf(node, nullptr)) {
        pointers[{tensor.argument, tensor.byte}] = tensor.buffer;
    }
    for (std::size_t index = 0; node.as<Kernel>() != nullptr && index < node.as<Kernel>()->arguments.size(); ++index) {
        if (const auto* raw = std::get_if<RawArgument>(&node.as<Kernel>()->arguments[index])) {
            std::ranges::for_each(raw->pointers, [&](const RawArgument::Word& word) {
                pointers[{index, word.byte}] = word.target.buffer;
            });
        }
    }
    return pointers;
}

/// One other repeat, and what stands there for the nodes and buffers of the one that was edited.
class OtherRepeat {
public:
    OtherRepeat(const Topology& before, const Folding& folding, std::int64_t shift)
        : m_before(before), m_folding(folding), m_shift(shift) {}

    /// False if this repeat has not the nodes that the edit needs.
    bool pairWith(const GraphEdit& edit) {
        for (const NodeIndex index : std::views::keys(edit.changed)) {
            if (!pair(index) || !isAlike(m_before.node(index), *m_before.find(m_nodes[m_before.node(index).id]))) {
                return false;
            }
        }
        return std::ranges::all_of(std::views::keys(edit.edges), [&](EdgeEnds ends) {
            return std::ranges::all_of(std::array{ends.from, ends.to},
                                       [&](NodeId id) { return !m_before.indexOf(id) || pair(*m_before.indexOf(id)); });
        });
    }

    void apply(const GraphEdit& edit, Graph& graph) {
        std::set<NodeId> removed;
        for (const auto& [index, now] : edit.changed) {
            const NodeId partner = m_nodes[m_before.node(index).id];
            if (now == nullptr) {
                removed.insert(partner);
            } else {
                change(graph, partner, m_before.node(index), *now);
            }
        }
        for (const Node* node : edit.added) {
            m_nodes[node->id] = addNode(graph, {.name = node->name,
                                                .operation = withOwnBuffers(node->operation),
                                                .scope = node->scope,
                                                .isDisabled = node->isDisabled});
        }
        for (const auto& [ends, type] : edit.edges) {
            const EdgeEnds own{m_nodes[ends.from], m_nodes[ends.to]};
            if (const auto edge = std::ranges::find(graph.edges, own, &Edge::ends); !type) {
                removeEdge(graph, own);
            } else if (edge != graph.edges.end()) {
                edge->type = *type;
            } else if (graph.find(own.from) != nullptr && graph.find(own.to) != nullptr) {
                graph.edges.push_back({own.from, own.to, *type});
            }
        }
        removeNodes(graph, removed);
    }

private:
    static bool isAlike(const Node& first, const Node& second) {
        return first.kind() == second.kind() &&
               (first.as<Kernel>() == nullptr || first.as<Kernel>()->function == second.as<Kernel>()->function);
    }

    bool pair(NodeIndex index) {
        const std::int64_t place = m_folding.places[index] + m_shift;
        const Node& node = m_before.node(index);
        if (place < 0 || place >= std::ssize(m_folding.order) ||
            m_before.node(m_folding.order[place]).scope != node.scope) {
            return false;
        }
        const Node& partner = m_before.node(m_folding.order[place]);
        if (m_nodes.emplace(node.id, partner.id).second && isAlike(node, partner)) {
            const auto theirs = pointersByPlace(partner);
            for (const auto& [where, buffer] : pointersByPlace(node)) {
                if (theirs.contains(where)) {
                    ++m_votes[buffer][theirs.at(where)];
                }
            }
        }
        return true;
    }

    /// A leftover address in a struct can pair two buffers wrongly, so the pairing that most pointers agree on counts.
    Operation withOwnBuffers(Operation operation) const {
        for (BufferName* name : bufferNames(operation)) {
            if (const auto votes = m_votes.find(*name); votes != m_votes.end()) {
                *name =
                    std::ranges::max_element(votes->second, {}, [](const auto& vote) { return vote.second; })->first;
            }
        }
        return operation;
    }

    void change(Graph& graph, NodeId id, const Node& old, const Node& now) const {
        Operation operation =
            now.operation == old.operation ? m_before.find(id)->operation : withOwnBuffers(now.operation);
        if (auto* kernel = std::get_if<Kernel>(&operation); kernel != nullptr && isAlike(old, now)) {
            const std::vector<Argument>& own = m_before.find(id)->as<Kernel>()->arguments;
            for (std::size_t index = 0;
                 index < std::min({own.size(), kernel->arguments.size(), old.as<Kernel>()->arguments.size()});
                 ++index) {
                kernel->arguments[index] = now.as<Kernel>()->arguments[index] == old.as<Kernel>()->arguments[index]
                                               ? own[index]
                                               : kernel->arguments[index];
            }
        }
        setOperation(graph, id, std::move(operation));
        editNode(graph, id).isDisabled = now.isDisabled;
        if (now.name != old.name) {
            renameNode(graph, id, NodeName(uniqueName(now.name.text, [&](const std::string& name) {
                           return graph.find(NodeName(name)) != nullptr;
                       })));
        }
    }

    const Topology& m_before;
    const Folding& m_folding;
    std::int64_t m_shift;
    std::map<NodeId, NodeId> m_nodes;
    std::map<BufferName, std::map<BufferName, int>> m_votes;
};

} // namespace

std::size_t applyToRepeats(const Graph& before, Graph& after) {
    const Topology old(before);
    const Topology edited(after);
    const GraphEdit edit = editBetween(old, edited);
    const Folding folding = fold(old);
    std::set<std::uint32_t> places;
    for (const NodeIndex index : std::views::keys(edit.changed)) {
        places.insert(folding.places[index]);
    }
    for (const EdgeEnds ends : std::views::keys(edit.edges)) {
        if (const auto target = old.indexOf(ends.to); target && edit.changed.empty()) {
            places.insert(folding.places[*target]);
        }
    }
    if (places.empty()) {
        throw Error("The last edit changed no node or edge of a repeat.");
    }
    const std::vector<const Part*> way =
        wayTo(folding.cardsOf(old.node(folding.order[*places.rbegin()]).scope), *places.rbegin());
    const auto repeats = std::ranges::find_if(way, &Part::hasCopies);
    if (repeats == way.end() || *places.rbegin() - *places.begin() >= (*repeats)->children.front().nodes.size) {
        throw Error("The last edit does not lie in one repeat of a fold.");
    }
    const Part& own = (*repeats)->children[partHolding((*repeats)->children, *places.rbegin())];
    std::size_t count = 0;
    for (const Part& copy : (*repeats)->children) {
        if (OtherRepeat other(old, folding, std::int64_t{copy.nodes.first} - own.nodes.first);
            &copy != &own && other.pairWith(edit)) {
            other.apply(edit, after);
            ++count;
        }
    }
    return count;
}

} // namespace heddle
