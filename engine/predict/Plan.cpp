#include "engine/predict/Plan.h"

#include "engine/base/InWords.h"
#include "engine/predict/NodeChange.h"

#include <fmt/format.h>

#include <algorithm>

namespace heddle {
namespace {

using Pairing = std::vector<std::optional<NodeIndex>>;
using Neighbour = Topology::Neighbour;

/// The driver knows no names, so nodes that names leave unpaired may simply have been renamed.
NodePairs pairRestByOrder(const Topology& before, const Topology& after, NodePairs pairs) {
    auto candidate = before.order().begin();
    for (const NodeIndex index : after.order()) {
        if (!pairs.previous[index]) {
            candidate = std::find_if(candidate, before.order().end(), [&](NodeIndex old) { return !pairs.next[old]; });
            pairs.add(*candidate, index);
        }
    }
    return pairs;
}

/// Collects the differences in topology, which need a new instantiation.
class ShapeComparison {
public:
    ShapeComparison(const Topology& before, const Topology& after, const NodePairs& pairs)
        : previous(pairs.previous), m_before(before), m_after(after), m_next(before.size()) {
        for (const NodeIndex index : after.order()) {
            compareNode(index);
        }
        for (NodeIndex old = 0; old < before.size(); ++old) {
            if (!pairs.next[old]) {
                add({before.node(old).name}, "{} was removed: an update cannot change the number of nodes.");
            }
        }
        for (NodeIndex index = 0; index < after.size(); ++index) {
            if (previous[index]) {
                compareDependencies(index);
            }
        }
    }

    Pairing previous;
    std::vector<Reason> reasons;

private:
    void add(std::vector<NodeName> nodes, std::string_view pattern, std::string_view detail = {}) {
        std::string message = fmt::format(fmt::runtime(pattern), nodes.front().text, nodes.back().text, detail);
        reasons.push_back({UpdateMethod::Instantiate, std::move(nodes), std::move(message)});
    }

    void compareNode(NodeIndex index) {
        const Node& node = m_after.node(index);
        const auto old = std::exchange(previous[index], std::nullopt);
        const auto parent = m_after.parentOf(index);
        if (!old) {
            add({node.name}, "{} was added: an update cannot change the number of nodes.");
        } else if (m_before.node(*old).kind() != node.kind()) {
            add({node.name}, "{0} is now a {2} node: an update cannot change a node's kind.", inWords(node.kind()));
        } else if (m_before.node(*old).scope.body != node.scope.body || (parent && !previous[*parent]) ||
                   m_before.parentOf(*old) != (parent ? previous[*parent] : std::nullopt)) {
            add({node.name}, "{} is now in another nested graph: an update cannot move a node.");
        } else {
            previous[index] = old;
            m_next[*old] = index;
        }
    }

    void compareDependencies(NodeIndex index) {
        std::vector<Neighbour> had;
        for (const Neighbour& old : m_before.predecessors(*previous[index])) {
            if (m_next[old.node]) {
                had.push_back({*m_next[old.node], old.type});
            }
        }
        std::vector<Neighbour> has;
        std::ranges::copy_if(m_after.predecessors(index), std::back_inserter(has),
                             [&](const Neighbour& from) { return previous[from.node].has_value(); });
        if (had != has) {
            explainDependencies(index, had, has);
        }
    }

    void explainDependencies(NodeIndex index, const std::vector<Neighbour>& had, const std::vector<Neighbour>& has) {
        const std::size_t known = reasons.size();
        const auto ends = [&](NodeIndex from) {
            return std::vector{m_after.node(from).name, m_after.node(index).name};
        };
        std::map<NodeIndex, EdgeType> gone;
        for (const Neighbour& from : had) {
            gone.emplace(from.node, from.type);
        }
        for (const Neighbour& from : has) {
            const auto old = gone.extract(from.node);
            if (!old) {
                add(ends(from.node), "The edge from {} to {} was added: an update cannot change the topology.");
            } else if (old.mapped() != from.type) {
                add(ends(from.node), "The edge from {} to {} went from {}: its type is part of the topology.",
                    fmt::format("{} to {}", edgeTypeName(old.mapped()), edgeTypeName(from.type)));
            }
        }
        for (const auto& [from, type] : gone) {
            add(ends(from), "The edge from {} to {} was removed: an update cannot change the topology.");
        }
        if (reasons.size() == known) {
            add({m_after.node(index).name}, "Same nodes and edges, different dependency order at {}: the driver pairs "
                                            "dependencies by their order.");
        }
    }

    const Topology& m_before;
    const Topology& m_after;
    Pairing m_next;
};

ShapeComparison compareShapes(const Topology& before, const Topology& after, const NodePairs& pairs) {
    ShapeComparison given(before, after, pairs);
    if (!given.reasons.empty() && before.size() == after.size()) {
        ShapeComparison renamed(before, after, pairRestByOrder(before, after, pairs));
        if (renamed.reasons.empty()) {
            return renamed;
        }
    }
    return given;
}

/// A new allocation size or default takes a new graph, whose allocations have new addresses. The driver does not
/// move a memset or a 2-D memcpy to those.
std::optional<Reason> obstacleToNewAddresses(const GraphView& after, const NodeChanges& changes, const Plan& plan) {
    const auto needsNewGraph = [&](NodeIndex index) {
        return after.topology.node(index).kind() == Kind::Alloc ||
               after.topology.node(index).kind() == Kind::Conditional;
    };
    if (std::ranges::none_of(plan.changed, needsNewGraph)) {
        return std::nullopt;
    }
    for (const auto& node : after.topology.graph().nodes) {
        const bool isFixed =
            node->kind() == Kind::Memset || (node->kind() == Kind::Memcpy && node->as<Memcpy>()->rows > 1);
        if (isFixed && changes.movesGraphMemory(*node)) {
            return Reason{
                UpdateMethod::Instantiate,
                {node->name},
                fmt::format("Graph memory gets new addresses: no update can move {} to them.", node->name.text)};
        }
    }
    return std::nullopt;
}

/// On an H100, one graph update costs about as much as this many node updates.
std::size_t maxNodesToSet(std::size_t nodes) {
    return 32 + nodes / 32;
}

} // namespace

Plan planUpdate(const GraphView& before, const GraphView& after) {
    return planUpdate(before, after,
                      pairNodes(before.topology, after.topology, {.areNamed = true, .isForUpdate = true}));
}

Plan planUpdate(const GraphView& before, const GraphView& after, const NodePairs& pairs) {
    const NodeChanges changes(before, after);
    ShapeComparison shape = compareShapes(before.topology, after.topology, pairs);
    Plan plan{.reasons = std::move(shape.reasons), .previous = std::move(shape.previous)};
    if (before.topology.graph().flags != after.topology.graph().flags) {
        const Reason reason{UpdateMethod::Instantiate,
                            {},
                            "The instantiate flags changed: they are fixed when a graph is instantiated."};
        plan.reasons.push_back(reason);
    }
    for (NodeIndex index = 0; index < after.topology.size(); ++index) {
        const auto old = plan.previous[index];
        if (auto reason = old ? changes.of(before.topology.node(*old), after.topology.node(index)) : std::nullopt) {
            plan.changed.push_back(index);
            plan.reasons.push_back(std::move(*reason));
        }
    }
    if (auto obstacle = obstacleToNewAddresses(after, changes, plan)) {
        plan.reasons.push_back(std::move(*obstacle));
    }
    std::ranges::stable_sort(plan.reasons, std::greater(), &Reason::method);
    if (plan.changed.size() > maxNodesToSet(after.topology.size()) &&
        plan.reasons.front().method == UpdateMethod::Node) {
        plan.reasons.insert(plan.reasons.begin(),
                            {UpdateMethod::Graph,
                             {},
                             fmt::format("{} nodes changed: one graph update is cheaper than a node update for each.",
                                         plan.changed.size())});
    }
    plan.method = plan.reasons.empty() ? UpdateMethod::None : plan.reasons.front().method;
    return plan;
}

} // namespace heddle
