#include "ui/panels/compare/CompareResult.h"

#include "engine/analysis/report/ComparisonTable.h"
#include "engine/analysis/report/StepTable.h"
#include "engine/layout/Cards.h"
#include "engine/layout/Layout.h"

namespace heddle::ui {
namespace {

/// Cards are lower than the canvas's, since two graphs share a low panel.
constexpr double heightShare = 0.66;

class Merger {
public:
    explicit Merger(CompareResult& result) : m_result(result) {}

    void add(Side side, const Topology& topology, const std::function<NodeName(NodeIndex)>& nameOf) {
        for (const NodeIndex index : topology.order()) {
            const std::size_t card = cardOf(nameOf(index));
            m_result.cards[card].nodes.at(side) = &topology.node(index);
            for (const auto& from : topology.predecessors(index)) {
                linkOf(cardOf(nameOf(from.node)), card, false).types.at(side) = from.type;
            }
            if (const auto parent = topology.parentOf(index); parent && topology.predecessors(index).empty()) {
                linkOf(cardOf(nameOf(*parent)), card, true).types.at(side) = EdgeType::Default;
            }
        }
    }

    void mark(const Difference& difference) {
        if (difference.aspect == Aspect::Edge) {
            linkOf(cardOf(difference.nodes.front()), cardOf(difference.nodes.back()), false).mark = difference.mark;
        } else if (difference.aspect == Aspect::Node || difference.aspect == Aspect::Order) {
            CompareResult::Card& card = m_result.cards[cardOf(difference.nodes.front())];
            card.mark = difference.mark;
            card.changes += (card.changes.empty() ? "" : ", ") + describe(difference.fields);
        }
    }

private:
    std::size_t cardOf(const NodeName& name) {
        const auto [entry, isNew] = m_cards.emplace(name, m_result.cards.size());
        if (isNew) {
            m_result.cards.push_back({name});
        }
        return entry->second;
    }

    CompareResult::Link& linkOf(std::size_t from, std::size_t to, bool entersBody) {
        const auto [entry, isNew] = m_links.emplace(std::tuple(from, to, entersBody), m_result.links.size());
        if (isNew) {
            m_result.links.push_back({from, to, {}, entersBody});
        }
        return m_result.links[entry->second];
    }

    CompareResult& m_result;
    std::map<NodeName, std::size_t> m_cards;
    std::map<std::tuple<std::size_t, std::size_t, bool>, std::size_t> m_links;
};

/// Without edges, the cards follow each other in the order in which their nodes ran.
void placeCards(CompareResult& result, bool hasEdges) {
    const auto idOf = [](std::size_t card) { return NodeId{static_cast<std::uint32_t>(card + 1)}; };
    Graph merged;
    for (std::size_t card = 0; card < result.cards.size(); ++card) {
        merged.nodes.emplace_back(Node{idOf(card), result.cards[card].name, Empty{}});
        if (!hasEdges && card > 0) {
            merged.edges.push_back({idOf(card - 1), idOf(card)});
        }
    }
    for (const CompareResult::Link& link : result.links) {
        merged.edges.push_back({idOf(link.from), idOf(link.to)});
    }
    const Positions positions = tidy(Topology(std::move(merged)), {});
    for (std::size_t card = 0; card < result.cards.size(); ++card) {
        const Position corner = positions.at(idOf(card));
        result.cards[card].box = {static_cast<double>(corner.x), corner.y * heightShare, cards::plain.width,
                                  cards::plain.height * heightShare};
    }
}

void compareTimes(CompareResult& result) {
    const auto& [old, now] = result.sides;
    if (!old.trace || !now.trace || (old.trace == now.trace && old.graph == now.graph)) {
        return;
    }
    const RunPointer before = runOf(old.trace, old.graph);
    const RunPointer after = result.newRun = runOf(now.trace, now.graph);
    if (!before->launches.empty() && !after->launches.empty()) {
        const RunComparison comparison = compareRuns(*before, analyse(*before), *after, analyse(*after));
        result.times = comparisonTable(*before, *after, comparison);
        result.sums = comparisonByWorkTable(*before, *after, comparison);
    }
    if (old.trace != now.trace) {
        result.step = stepDifference(stepsOf(*old.trace, idlePeriodsOf(*old.trace)),
                                     stepsOf(*now.trace, idlePeriodsOf(*now.trace)));
    }
}

} // namespace

CompareResult compareSides(std::array<CompareSide, 2> sides) {
    CompareResult result{std::move(sides)};
    const auto topologyOf = [](const CompareSide& side) {
        return side.observed() != nullptr ? side.observed()->topology : Topology(side.document.graphs.front());
    };
    const auto hasEdges = [](const CompareSide& side) {
        return side.observed() == nullptr || side.observed()->edges != EdgeKnowledge::None;
    };
    const CompareSide& old = result.sides[Before];
    const CompareSide& now = result.sides[After];
    const Topology before = topologyOf(old);
    const Topology after = topologyOf(now);
    const auto compared = [&](Addresses addresses) {
        return compareGraphs({old.document, before, old.observed()}, {now.document, after, now.observed()}, addresses);
    };
    result.comparison = compared(Addresses::LeftOut);
    if (old.observed() != nullptr && old.trace == now.trace) {
        result.comparison.plan = compared(Addresses::Compared).plan;
    }
    const auto programs = std::ranges::count_if(result.sides, &CompareSide::observed);
    result.knowsUpdateMethod = programs != 1 && hasEdges(old) && hasEdges(now);
    compareTimes(result);

    const auto newName = [&](NodeIndex node) { return after.node(node).name; };
    Merger merger(result);
    merger.add(Before, before, [&](NodeIndex node) {
        if (const auto partner = result.comparison.pairs.next[node]) {
            return newName(*partner);
        }
        return programs > 0 ? nameOfRemoved(before.node(node).name) : before.node(node).name;
    });
    merger.add(After, after, newName);
    for (const Difference& difference : result.comparison.differences) {
        merger.mark(difference);
    }
    placeCards(result, hasEdges(old) || hasEdges(now));
    return result;
}

} // namespace heddle::ui
