#include "engine/layout/folding/FoldNames.h"
#include "engine/layout/folding/FoldTimes.h"
#include "engine/layout/folding/FoldedView.h"
#include "engine/trace/Trace.h"
#include "tests/support/LargeGraphs.h"
#include "tests/support/Suite.h"

#include <QRect>

#include <random>
#include <set>

using namespace heddle;
using namespace heddle::test;
using namespace std::chrono_literals;

namespace {

/// "." is a node, "[…]" a section, "3x(…)" repeats and "3|(…)" branches, each with its first copy.
QString outlineOf(std::span<const Part> parts) {
    QString text;
    for (const Part& part : parts) {
        if (part.hasCopies()) {
            text += QString("%1%2(%3)")
                        .arg(part.children.size())
                        .arg(part.kind == PartKind::Repeats ? 'x' : '|')
                        .arg(outlineOf(cardsInside(part, 0)));
        } else {
            text += part.kind == PartKind::Node ? "." : '[' + QString::number(part.nodes.size) + ']';
        }
    }
    return text;
}

QString outlineOf(const Graph& graph) {
    return outlineOf(fold(Topology(graph)).cardsOf());
}

/// Opens every fold at every copy, and counts what a user could then see.
struct Census {
    Census(const Topology& topology, const Folding& folding) : folding(folding), seen(topology.size()) {
        for (const auto& [scope, root] : folding.scopes) {
            for (const NodeIndex node : folding.nodesOf(root.nodes)) {
                isSound &= topology.node(node).scope == scope;
            }
            visit(root, 0);
        }
    }

    void visit(const Part& part, int depth) {
        deepest = std::max(deepest, depth);
        if (part.kind == PartKind::Node) {
            isSound &= part.nodes.size == 1;
            ++seen[folding.order[part.nodes.first]];
            return;
        }
        widest = std::max(widest, part.hasCopies() ? 0 : part.children.size());
        for (const Bundle& bundle : folding.bundlesBetween(part.children)) {
            edges[bundle.type] += bundle.edges;
            backward += bundle.from > bundle.to ? 1 : 0;
        }
        std::uint32_t next = part.nodes.first;
        for (const Part& child : part.children) {
            isSound &= std::exchange(next, child.nodes.end()) == child.nodes.first;
            isSound &= !part.hasCopies() || child.nodes.size == part.children.front().nodes.size;
            visit(child, depth + 1);
        }
        isSound &= next == part.nodes.end();
    }

    const Folding& folding;
    std::vector<int> seen;
    std::map<EdgeType, std::size_t> edges;
    std::size_t widest = 0;
    int deepest = 0;
    int backward = 0;
    bool isSound = true;
};

/// Empty if nothing is wrong.
QString faultOfFolding(const Graph& graph) {
    const Topology topology(graph);
    const Folding folding = fold(topology);
    const Census census(topology, folding);
    std::map<EdgeType, std::size_t> edges;
    for (const Edge& edge : graph.edges) {
        ++edges[edge.type];
    }
    const std::array<std::pair<bool, const char*>, 6> faults{
        {{!census.isSound, "a fold is not shared out among its children"},
         {std::ranges::count(census.seen, 1) != std::ssize(graph.nodes), "a node is lost or doubled"},
         {census.edges != edges, "an edge is lost or doubled"},
         {census.widest > maxCardsInLevel, "a level is crowded"},
         {census.deepest > 20, "the tree is too deep"},
         {census.backward > 0 && !topology.hasCycle(), "folding made a cycle"}}};
    const auto* fault = std::ranges::find(faults, true, &std::pair<bool, const char*>::first);
    return fault == faults.end() ? QString() : fault->second;
}

/// Blocks of few kinds of kernel, stamped out a few times each, with stray edges, nested scopes and now and then a
/// cycle.
Graph randomBlocks(unsigned seed) {
    std::mt19937 random(seed);
    GraphMaker maker;
    std::set<EdgeEnds> joined;
    const auto join = [&](std::uint32_t from, std::uint32_t to, EdgeType type) {
        const auto& nodes = maker.graph().nodes;
        if (from >= 1 && from != to && nodes[from - 1]->scope == nodes[to - 1]->scope &&
            joined.insert(EdgeEnds{{from}, {to}}).second) {
            maker.join({from}, {to}, type);
        }
    };
    Scope scope;
    for (unsigned blocks = 1 + random() % 8; blocks > 0; --blocks) {
        const unsigned blockSeed = random();
        for (unsigned copies = 1 + random() % 9; copies > 0; --copies) {
            std::mt19937 block(blockSeed);
            for (unsigned nodes = 1 + block() % 12; nodes > 0; --nodes) {
                const std::uint32_t id = maker.add(Kernel{.grid = {block() % 3}}, scope).value;
                for (unsigned edges = block() % 3; edges > 0; --edges) {
                    const std::uint32_t distance = 1 + block() % 4;
                    join(id - std::min(id, distance), id, static_cast<EdgeType>(block() % 9 / 8));
                }
            }
        }
        scope = random() % 5 == 0 ? Scope{maker.add(Child{}, scope)} : scope;
    }
    for (unsigned strays = random() % 4; strays > 0; --strays) {
        const auto [from, to] = std::minmax({1 + random() % maker.size(), 1 + random() % maker.size()});
        seed % 5 == 0 ? join(to, from, EdgeType::Default) : join(from, to, EdgeType::LaunchOrder);
    }
    Graph graph = maker.graph();
    if (seed % 3 == 0) {
        std::ranges::shuffle(graph.nodes, random);
    }
    return graph;
}

QRect rectOf(const PlacedPart& card) {
    return {card.box.corner.x, card.box.corner.y, card.box.size.width, card.box.size.height};
}

bool isTidy(const FoldedView& view) {
    return std::ranges::all_of(view.cards, [&](const PlacedPart& card) {
        const auto collides = [&](const PlacedPart& other) {
            return &other != &card && other.frame == card.frame && rectOf(other).intersects(rectOf(card));
        };
        return std::ranges::none_of(view.cards, collides) &&
               (!card.frame || rectOf(view.cards[*card.frame]).contains(rectOf(card)));
    });
}

} // namespace

class FoldingTest : public QObject {
    Q_OBJECT

private slots:
    void noNodeAndNoEdgeIsLost() {
        for (unsigned seed = 0; seed < 1500; ++seed) {
            const QString fault = faultOfFolding(randomBlocks(seed));
            QVERIFY2(fault.isEmpty(), qPrintable(QString("seed %1: %2").arg(seed).arg(fault)));
        }
        QCOMPARE(faultOfFolding({}), "");
    }

    void everyShapeFoldsIntoSmallLevels() {
        for (std::size_t shape = 0; shape < spellings(GraphShape{}).size(); ++shape) {
            QCOMPARE(faultOfFolding(largeDocument(static_cast<GraphShape>(shape), 20'000).graphs.front()), "");
        }
    }

    void repeatsNestAndHoldBranches() {
        GraphMaker maker;
        NodeId last = maker.add(20);
        for (int outer = 0; outer < 5; ++outer) {
            for (int inner = 0; inner < 4; ++inner) {
                last = maker.addChain({1, 2}, last);
            }
            const NodeId fork = maker.add(3, {last});
            last = maker.add(
                6, {maker.addChain({4, 5}, fork), maker.addChain({4, 5}, fork), maker.addChain({4, 5}, fork), fork});
        }
        maker.add(21, {last});
        QCOMPARE(outlineOf(maker.graph()), ".5x(4x(..).3|(..).).");
        Graph shuffled = maker.graph();
        std::ranges::shuffle(shuffled.nodes, std::mt19937(1));
        QCOMPARE(outlineOf(shuffled), ".5x(4x(..).3|(..).).");
    }

    void shapesWithNoBottleneckFoldToo() {
        QCOMPARE(outlineOf(largeDocument(GraphShape::Comb, 200).graphs.front()), "100x(..)");
        QCOMPARE(outlineOf(largeDocument(GraphShape::FanOut, 200).graphs.front()), ".199|(.)");
        GraphMaker mesh;
        for (std::uint32_t row = 0; row < 30; ++row) {
            for (std::uint32_t column = 0; column < 3; ++column) {
                const std::uint32_t end = row * 3;
                row == 0 ? mesh.add(0) : mesh.add(0, {NodeId{end - 2}, NodeId{end - 1}, NodeId{end}});
            }
        }
        QCOMPARE(outlineOf(mesh.graph()), "30x(3|(.))");
    }

    void anotherKernelLaunchSizeOrEdgeTypeMakesAnotherBlock() {
        const auto outlineWith = [](std::uint32_t oddWork, EdgeType oddType) {
            GraphMaker maker;
            NodeId last;
            for (int block = 0; block < 7; ++block) {
                last = maker.add(block == 3 ? oddWork : 1, {maker.add(0, {last})},
                                 block == 3 ? oddType : EdgeType::Default);
            }
            return outlineOf(maker.graph());
        };
        QCOMPARE(outlineWith(1, EdgeType::Default), "7x(..)");
        QCOMPARE(outlineWith(2, EdgeType::Default), "3x(..)..3x(..)");
        QCOMPARE(outlineWith(5, EdgeType::Default), "3x(..)..3x(..)");
        QCOMPARE(outlineWith(1, EdgeType::Programmatic).count("3x(..)"), 2);

        GraphMaker fan;
        const NodeId root = fan.add(0);
        for (int branch = 0; branch < 7; ++branch) {
            fan.add(1, {root}, branch % 2 == 0 ? EdgeType::Default : EdgeType::Programmatic);
        }
        QCOMPARE(outlineOf(fan.graph()), ".4|(.)3|(.)");
    }

    void childrenAreAlikeOnlyIfTheirBodiesAre() {
        GraphMaker maker;
        NodeId last;
        for (int child = 0; child < 6; ++child) {
            const NodeId owner = maker.add(Child{});
            maker.join(std::exchange(last, owner), owner);
            maker.add(child < 3 ? Operation(Empty{}) : Host{}, {owner});
        }
        QCOMPARE(outlineOf(maker.graph()), "3x(.)3x(.)");
    }

    void anObservedGraphFoldsInRunningOrderAndBySize() {
        GraphMaker maker;
        std::vector<NodeDetails> details;
        for (std::uint64_t index = 0; index < 10; ++index) {
            maker.add(Memcpy{});
            details.push_back({.size = Bytes{index < 4 ? 16U : 32U}});
        }
        const ObservedGraph graph{.topology = Topology(maker.graph()), .nodes = details, .edges = EdgeKnowledge::None};
        QCOMPARE(outlineOf(fold(graph).cardsOf()), "4x(.)6x(.)");
    }

    void aFoldIsNamedAfterWhatSetsItApart() {
        GraphMaker maker;
        maker.addChain({0, 0, 1, 2, 0, 0, 0, 0, 0, 0, 0, 3});
        const Topology topology(maker.graph());
        const FoldNames names(topology);
        QCOMPARE(names.of(std::array<NodeIndex, 4>{0, 1, 2, 3}), "shift, clamp …");
        QCOMPARE(names.of(std::array<NodeIndex, 2>{4, 5}), "scale");
    }

    void onlyARepeatThatStandsOutIsSlow() {
        const Folding folding = fold(Topology(largeDocument(GraphShape::Repeating, 200).graphs.front()));
        const Part& layers = folding.cardsOf().front();
        const FoldTimes times(folding, [](NodeIndex node) { return node == 130 ? 110us : node == 50 ? 20us : 10us; });
        QCOMPARE(times.of(layers.nodes), 2110us);
        QCOMPARE(times.slowCopiesOf(layers), std::vector<std::uint32_t>{6});
        QVERIFY(FoldTimes(folding, [](NodeIndex node) { return 1us * node; }).slowCopiesOf(layers).empty());
    }

    void openingAFoldMovesNothingBeforeItAndNothingOverlaps() {
        for (unsigned seed = 1; seed < 60; ++seed) {
            const Topology topology(randomBlocks(seed));
            const Folding folding = fold(topology);
            const auto cards = folding.cardsOf();
            const std::uint32_t place = cards.front().nodes.first + seed * 7 % topology.members({}).size();
            OpenFolds open;
            const FoldedView before = foldedView(topology, folding, {}, open);
            open.openWay(wayTo(cards, place), place);
            const FoldedView after = foldedView(topology, folding, {}, open);
            QVERIFY(isTidy(before) && isTidy(after));
            QVERIFY(std::ranges::any_of(after.cards,
                                        [&](const PlacedPart& card) { return card.part->nodes == Stretch{place, 1}; }));
            const QRect opened = rectOf(before.cards[partHolding(cards, place)]);
            for (std::size_t card = 0; card < cards.size(); ++card) {
                if (const QRect old = rectOf(before.cards[card]);
                    old.left() <= opened.left() && old.top() <= opened.bottom() && old.bottom() >= opened.top()) {
                    QCOMPARE(rectOf(after.cards[card]).topLeft(), old.topLeft());
                }
            }
        }
    }
};

HEDDLE_TEST(FoldingTest)
#include "FoldingTest.moc"
