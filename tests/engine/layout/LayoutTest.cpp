#include "engine/layout/Layout.h"
#include "engine/layout/Columns.h"
#include "tests/support/Suite.h"

#include <QRect>

#include <future>
#include <random>
#include <set>

using namespace heddle;

namespace {

using Pairs = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

/// Nodes are numbered from 1. Every seventh is a child, whose card is larger, if `mixed`.
Graph graphOf(std::uint32_t count, const Pairs& edges, bool mixed = false) {
    Graph graph;
    for (std::uint32_t id = 1; id <= count; ++id) {
        const Operation operation = mixed && id % 7 == 0 ? Operation(Child{}) : Empty{};
        graph.nodes.emplace_back(Node{NodeId{id}, NodeName(std::to_string(id)), operation});
    }
    for (const auto& [from, to] : edges) {
        graph.edges.push_back({NodeId{from}, NodeId{to}});
    }
    return graph;
}

Pairs chainOf(std::uint32_t count) {
    Pairs edges;
    for (std::uint32_t id = 1; id < count; ++id) {
        edges.emplace_back(id, id + 1);
    }
    return edges;
}

Pairs randomEdges(std::uint32_t count, std::uint32_t perNode, std::uint32_t reach, unsigned seed) {
    std::mt19937 random(seed);
    std::set<Pairs::value_type> edges;
    for (std::uint32_t to = 2; to <= count; ++to) {
        for (std::uint32_t edge = 0; edge < perNode; ++edge) {
            edges.emplace(to - 1 - random() % std::min(reach, to - 1), to);
        }
    }
    return {edges.begin(), edges.end()};
}

QRect rectOf(const Node& node) {
    const CardSize size = cardSize(node.operation);
    return {node.position.value().x, node.position.value().y, size.width, size.height};
}

Graph tidied(Graph graph) {
    applyPositions(graph, tidy(Topology(graph), {}));
    return graph;
}

QRect boundsOf(const Graph& graph) {
    QRect bounds;
    for (const auto& node : graph.nodes) {
        bounds |= rectOf(*node);
    }
    return bounds;
}

bool hasOverlap(const Graph& graph) {
    std::vector<QRect> boxes;
    std::ranges::transform(graph.nodes, std::back_inserter(boxes), [](const auto& node) { return rectOf(*node); });
    std::ranges::sort(boxes, {}, &QRect::top);
    for (std::size_t first = 0; first < boxes.size(); ++first) {
        for (std::size_t next = first + 1; next < boxes.size() && boxes[next].top() <= boxes[first].bottom(); ++next) {
            if (boxes[first].intersects(boxes[next])) {
                return true;
            }
        }
    }
    return false;
}

bool readsLikeText(const Graph& graph) {
    return std::ranges::all_of(graph.edges, [&](const Edge& edge) {
        const QRect from = rectOf(*graph.nodes[edge.from.value - 1]);
        const QRect to = rectOf(*graph.nodes[edge.to.value - 1]);
        return to.left() > from.right() || to.top() > from.bottom();
    });
}

} // namespace

class LayoutTest : public QObject {
    Q_OBJECT

private slots:
    void graphvizCentresADiamond() {
        const Sketch diamond{std::vector(4, cards::plain), {{0, 1}, {0, 2}, {1, 3}, {2, 3}}};
        QVERIFY(suitsDot(diamond));
        const auto result = dotColumns(diamond);
        QVERIFY(result);
        const std::vector<Seat>& placed = *result;
        QCOMPARE(placed[0].column, 0U);
        QCOMPARE(placed[1].column, 1U);
        QCOMPARE(placed[3].column, 2U);
        QVERIFY(std::abs(placed[1].top - placed[2].top) >= cards::plain.height);
        QVERIFY(std::abs(placed[1].top + placed[2].top - 2 * placed[0].top) <= 2);
    }

    void aShortChainIsOneStraightRow() {
        QCOMPARE(boundsOf(tidied(graphOf(5, chainOf(5)))).height(), cards::plain.height);
    }

    void aLongChainWrapsIntoAScreenShape() {
        for (const std::uint32_t count : {24U, 200U, 100'000U}) {
            const Graph graph = tidied(graphOf(count, chainOf(count)));
            const double aspect = static_cast<double>(boundsOf(graph).width()) / boundsOf(graph).height();
            QVERIFY2(aspect > 1 && aspect < 4, qPrintable(QString::number(aspect)));
            QVERIFY(readsLikeText(graph));
            QVERIFY(!hasOverlap(graph));
        }
    }

    void randomGraphsFlowForwardWithoutOverlap() {
        for (unsigned seed = 0; seed < 40; ++seed) {
            const std::uint32_t count = 2 + seed * 3;
            const Graph graph = tidied(graphOf(count, randomEdges(count, 1 + seed % 2, 6, seed), true));
            QVERIFY2(!hasOverlap(graph) && readsLikeText(graph), qPrintable(QString::number(seed)));
        }
    }

    void shapesThatWouldHangDotAreLaidOut() {
        Pairs fan;
        for (std::uint32_t id = 2; id <= 10'000; ++id) {
            fan.emplace_back(1, id);
        }
        for (const Graph& graph : {graphOf(10'000, fan), graphOf(250, randomEdges(250, 60, 250, 1), true),
                                   graphOf(10'000, randomEdges(10'000, 2, 16, 2), true), graphOf(500, {})}) {
            const Graph placed = tidied(graph);
            QVERIFY(!hasOverlap(placed));
            QVERIFY(readsLikeText(placed));
            QVERIFY(boundsOf(placed).height() < 3 * boundsOf(placed).width());
        }
    }

    void cyclesAndEmptyScopesAreAllowed() {
        QVERIFY(!hasOverlap(tidied(graphOf(4, {{1, 2}, {2, 3}, {3, 1}, {3, 4}, {4, 4}}))));
        QVERIFY(tidy(Topology(), {}).empty());
    }

    void placingTheMissingMovesNobodyElse() {
        for (const std::uint32_t every : {2U, 9U}) {
            Graph graph = tidied(graphOf(60, randomEdges(60, 2, 5, every), true));
            for (std::uint32_t index = 0; index < 60; index += every) {
                graph.nodes[index].edit().position.reset();
            }
            const Positions placed = placeMissing(Topology(graph));
            for (const auto& node : graph.nodes) {
                QCOMPARE(placed.contains(node->id), !node->position);
            }
            applyPositions(graph, placed);
            QVERIFY(!hasOverlap(graph));
        }
    }

    void eachScopeIsLaidOutByItself() {
        Graph graph = graphOf(9, {{8, 9}}, true);
        graph.nodes[7].edit().scope = graph.nodes[8].edit().scope = {NodeId{7}, 0};
        QCOMPARE(tidy(Topology(graph), {NodeId{7}, 0}).size(), 2U);
        QCOMPARE(placeMissing(Topology(graph), {{NodeId{1}, {}}}).size(), 8U);
    }

    void threadsGetTheSameLayout() {
        const Graph graph = graphOf(40, randomEdges(40, 2, 6, 3));
        std::vector<std::future<Graph>> results(6);
        std::ranges::generate(results, [&] { return std::async(std::launch::async, tidied, graph); });
        const Graph expected = tidied(graph);
        for (auto& result : results) {
            QVERIFY(result.get() == expected);
        }
    }
};

HEDDLE_TEST(LayoutTest)
#include "LayoutTest.moc"
