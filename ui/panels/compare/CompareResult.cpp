#include "ui/panels/compare/CompareResult.h"

#include "engine/layout/Cards.h"
#include "engine/layout/Layout.h"

namespace heddle::ui {
namespace {

/// Cards are smaller than the canvas's, since two graphs share a low panel.
constexpr double widthShare = 0.8;
constexpr double heightShare = 0.66;

class Merger {
public:
    explicit Merger(CompareResult& result) : m_result(result) {}

    void add(Side side, const Topology& topology) {
        for (const NodeIndex index : topology.order()) {
            const Node& node = topology.node(index);
            const std::size_t card = cardOf(node.name);
            m_result.cards[card].nodes.at(side) = &node;
            for (const auto& from : topology.predecessors(index)) {
                linkOf(cardOf(topology.node(from.node).name), card, false).types.at(side) = from.type;
            }
            if (const auto parent = topology.parentOf(index); parent && topology.predecessors(index).empty()) {
                linkOf(cardOf(topology.node(*parent).name), card, true).types.at(side) = EdgeType::Default;
            }
        }
    }

    void mark(const Difference& difference) {
        if (difference.aspect == Aspect::Node || difference.aspect == Aspect::Order) {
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

void placeCards(CompareResult& result) {
    const auto idOf = [](std::size_t card) { return NodeId{static_cast<std::uint32_t>(card + 1)}; };
    Graph merged;
    for (std::size_t card = 0; card < result.cards.size(); ++card) {
        merged.nodes.emplace_back(Node{idOf(card), result.cards[card].name, Empty{}});
    }
    for (const CompareResult::Link& link : result.links) {
        merged.edges.push_back({idOf(link.from), idOf(link.to)});
    }
    const Positions positions = tidy(Topology(std::move(merged)), {});
    for (std::size_t card = 0; card < result.cards.size(); ++card) {
        const Position corner = positions.at(idOf(card));
        result.cards[card].box = {corner.x * widthShare, corner.y * heightShare, cards::plain.width * widthShare,
                                  cards::plain.height * heightShare};
    }
}

} // namespace

std::optional<Mark> CompareResult::Link::mark() const {
    if (entersBody || types[Before] == types[After]) {
        return std::nullopt;
    }
    if (!types[Before]) {
        return Mark::Added;
    }
    return types[After] ? Mark::Changed : Mark::Removed;
}

CompareResult compareDocuments(std::array<Document, 2> documents) {
    CompareResult result{std::move(documents)};
    const Topology before(result.documents[Before].graphs.front());
    const Topology after(result.documents[After].graphs.front());
    result.comparison = compareGraphs({result.documents[Before], before}, {result.documents[After], after});
    result.plan = planUpdate({result.documents[Before], before}, {result.documents[After], after});
    Merger merger(result);
    merger.add(Before, before);
    merger.add(After, after);
    for (const Difference& difference : result.comparison.differences) {
        merger.mark(difference);
    }
    placeCards(result);
    return result;
}

} // namespace heddle::ui
