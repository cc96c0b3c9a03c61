#include "engine/layout/folding/Folding.h"

#include "engine/layout/folding/Repeats.h"
#include "engine/layout/folding/Sections.h"
#include "engine/layout/folding/Stages.h"
#include "engine/trace/Trace.h"

#include <algorithm>
#include <ranges>

namespace heddle {
namespace {

Shape signatureOf(const Dim3& size) {
    return blend(size.x, size.y, size.z);
}

/// What makes two nodes the same work. Arguments and buffers do not count, since each layer of a network has its own.
Shape signatureOf(const Operation& operation) {
    const std::hash<std::string> text;
    const Overloaded cases{[&](const Kernel& kernel) {
                               return blend(text(kernel.function.text), signatureOf(kernel.grid),
                                            signatureOf(kernel.block), kernel.sharedMemory.value,
                                            signatureOf(kernel.cluster.value_or(Dim3{})), kernel.cooperative);
                           },
                           [](const Memcpy& copy) { return blend(copy.count.value_or(0), copy.rows); },
                           [](const Memset& set) { return blend(set.count.value_or(0), set.rows); },
                           [](const Host& host) { return blend(host.action); },
                           [](const Conditional& conditional) { return blend(conditional.type); },
                           [&](const Other& other) { return blend(text(other.description)); },
                           [](const auto&) { return Shape{}; }};
    return blend(operation.index(), std::visit(cases, operation));
}

Shape signatureOf(const NodeDetails& details) {
    return blend(details.size.value_or(Bytes{}).value, details.source.residence, details.target.residence);
}

/// The same nodes, each joined to the next in its scope.
Topology chainOf(const Topology& topology) {
    Graph chain{.nodes = topology.graph().nodes};
    for (NodeIndex index = 1; index < topology.size(); ++index) {
        if (topology.node(index - 1).scope == topology.node(index).scope) {
            chain.edges.push_back({topology.node(index - 1).id, topology.node(index).id});
        }
    }
    return Topology(std::move(chain));
}

/// Builds the tree from the top down. A stretch halves at least with every second level of its recursion.
class Folder {
public:
    Folder(Folding& folding, Shapes& shapes) : m_folding(folding), m_shapes(shapes) {}

    /// The cards that show a stretch, whose nodes it may reorder.
    std::vector<Part> levelOf(Stretch stretch) {
        std::vector<Part> parts;
        addParts(stretch, parts);
        return sectioned(std::move(parts), m_shapes);
    }

private:
    /// These add any number of parts.
    void addParts(Stretch stretch, std::vector<Part>& parts) {
        if (stretch.size == 1) {
            parts.push_back({PartKind::Node, stretch});
            return;
        }
        const std::vector<Stretch> stages = stagesOf(m_folding, stretch);
        if (stages.size() == 1) {
            addStrands(stretch, parts);
            return;
        }
        const std::vector<Repetition> repetitions = repetitionsIn(m_folding, m_shapes, stages);
        auto next = repetitions.begin();
        for (const Stretch stage : stages) {
            if (next == repetitions.end() || !next->nodes.contains(stage.first)) {
                addStage(stage, maxCardsInRow, parts);
            } else if (stage.end() == next->nodes.end()) {
                parts.push_back(
                    copiesOf(next->isJoined ? PartKind::Repeats : PartKind::Branches, next->nodes, next->copies));
                ++next;
            }
        }
    }

    /// One too large to show whole becomes a section, so that no other section starts in the middle of it.
    void addStage(Stretch stage, std::size_t maxParts, std::vector<Part>& parts) {
        const auto known = std::ssize(parts);
        addParts(stage, parts);
        if (parts.size() - known > maxParts) {
            std::vector<Part> added(std::move_iterator(parts.begin() + known), std::move_iterator(parts.end()));
            parts.resize(known);
            parts.push_back(asOnePart(sectioned(std::move(added), m_shapes)));
        }
    }

    void addStrands(Stretch stretch, std::vector<Part>& parts) {
        struct Strand {
            /// The place of the first strand that is like it.
            std::uint32_t model = 0;
            Stretch nodes;
        };
        std::vector<Strand> strands;
        std::unordered_map<Shape, std::uint32_t> models;
        for (const Stretch strand : strandsOf(m_folding, stretch)) {
            const Shape inside = m_shapes.of(strand);
            strands.push_back(
                {models.try_emplace(blend(inside, m_shapes.ofAttachment(strand)), strand.first).first->second, strand});
        }
        std::ranges::stable_sort(strands, {}, &Strand::model);
        std::vector<NodeIndex> nodes;
        for (Strand& strand : strands) {
            std::ranges::copy(m_folding.nodesOf(strand.nodes), std::back_inserter(nodes));
            strand.nodes.first = stretch.first + nodes.size() - strand.nodes.size;
        }
        reorder(m_folding, stretch, nodes);

        // Many long branches read best as one card each.
        const std::size_t maxInStrand = stretch.size > cardsInSection ? fewestInSection - 1 : maxCardsInRow;
        for (auto first = strands.begin(); first != strands.end();) {
            const auto end =
                std::find_if(first, strands.end(), [&](const Strand& other) { return other.model != first->model; });
            const auto copies = static_cast<std::uint32_t>(end - first);
            if (const Stretch all{first->nodes.first, copies * first->nodes.size}; isWorthFolding(copies, all.size)) {
                parts.push_back(copiesOf(PartKind::Branches, all, copies));
            } else {
                std::for_each(first, end, [&](const Strand& strand) { addStage(strand.nodes, maxInStrand, parts); });
            }
            first = end;
        }
    }

    Part copiesOf(PartKind kind, Stretch nodes, std::uint32_t copies) {
        Part fold{kind, nodes};
        fold.children.reserve(copies);
        const std::uint32_t each = nodes.size / copies;
        for (std::uint32_t copy = 0; copy < copies; ++copy) {
            fold.children.push_back(asOnePart(levelOf({nodes.first + copy * each, each})));
        }
        return fold;
    }

    Folding& m_folding;
    Shapes& m_shapes;
};

/// Bodies come first, since a node is like another only if their bodies are alike.
Folding foldScopes(const Topology& topology, std::span<const NodeDetails> details) {
    Folding folding{.predecessors = topology.predecessors(), .successors = topology.successors()};
    folding.order.reserve(topology.size());
    folding.places.assign(topology.size(), std::numeric_limits<std::uint32_t>::max());
    Shapes shapes(folding);
    const auto foldScope = [&](Scope scope) {
        const auto members = topology.members(scope);
        const Stretch all{static_cast<std::uint32_t>(folding.order.size()), static_cast<std::uint32_t>(members.size())};
        for (const NodeIndex node : members) {
            folding.places[node] = folding.order.size();
            folding.order.push_back(node);
        }
        if (!members.empty()) {
            folding.scopes[scope] = {PartKind::Section, all, Folder(folding, shapes).levelOf(all)};
        }
        return all;
    };
    for (const NodeIndex index : topology.order() | std::views::reverse) {
        const Node& node = topology.node(index);
        Shape signature = blend(signatureOf(node.operation), index < details.size() ? signatureOf(details[index]) : 0);
        for (std::uint32_t body = 0; body < bodyCount(node.operation); ++body) {
            signature = blend(signature, shapes.of(foldScope({node.id, body})));
        }
        shapes.sign(index, signature);
    }
    foldScope({});
    return folding;
}

} // namespace

std::size_t partHolding(std::span<const Part> parts, std::uint32_t place) {
    return std::ranges::upper_bound(parts, place, {}, [](const Part& part) { return part.nodes.first; }) -
           parts.begin() - 1;
}

std::span<const Part> Folding::cardsOf(Scope scope) const {
    const auto found = scopes.find(scope);
    return found == scopes.end() ? std::span<const Part>() : found->second.children;
}

std::vector<Bundle> Folding::bundlesBetween(std::span<const Part> parts) const {
    std::vector<Bundle> bundles;
    for (std::uint32_t from = 0; from < parts.size(); ++from) {
        const Stretch all{parts.front().nodes.first, parts.back().nodes.end() - parts.front().nodes.first};
        std::map<std::pair<std::uint32_t, EdgeType>, Bundle> leaving;
        for (const NodeIndex node : nodesOf(parts[from].nodes)) {
            for (const auto& next : successors[node]) {
                if (const std::uint32_t place = places[next.node];
                    all.contains(place) && !parts[from].nodes.contains(place)) {
                    const auto to = static_cast<std::uint32_t>(partHolding(parts, place));
                    ++leaving.try_emplace({to, next.type}, Bundle{from, to, next.type, 0, node, next.node})
                          .first->second.edges;
                }
            }
        }
        std::ranges::copy(leaving | std::views::values, std::back_inserter(bundles));
    }
    return bundles;
}

Folding fold(const Topology& topology) {
    return foldScopes(topology, {});
}

Folding fold(const ObservedGraph& graph) {
    return graph.edges == EdgeKnowledge::None ? foldScopes(chainOf(graph.topology), graph.nodes)
                                              : foldScopes(graph.topology, graph.nodes);
}

} // namespace heddle
