#include "engine/predict/MemoryPlan.h"
#include "engine/model/Edits.h"
#include "engine/rules/Fixes.h"
#include "tests/support/Suite.h"

#include <random>

namespace heddle::test {
namespace {

/// Node i has id i + 1. Buffer b is named by its number.
struct Planned {
    Document document;

    Graph& graph() { return document.graphs.front(); }
    NodeId allocate(std::uint64_t bytes) {
        const BufferName name(std::to_string(document.buffers.size()));
        document.buffers.push_back({name, ElementType::U8, bytes, MemoryKind::Graph});
        return addNode(graph(), {.name = NodeName("alloc" + name.text), .operation = Alloc{name}});
    }
    NodeId release(NodeId alloc) {
        const BufferName name = graph().find(alloc)->as<Alloc>()->buffer;
        const NodeId node = addNode(graph(), {.name = NodeName("free" + name.text), .operation = Free{name}});
        addEdge(graph(), {alloc, node});
        return node;
    }
    MemoryPlan plan() { return planMemory(document, Topology(graph())); }
};

Planned randomlyPlanned(std::mt19937& random) {
    Planned planned;
    std::vector<NodeId> open;
    for (int count = 0; count < 10; ++count) {
        NodeId node;
        if (!open.empty() && random() % 2 == 0) {
            std::ranges::shuffle(open, random);
            node = planned.release(open.back());
            open.pop_back();
        } else {
            node = open.emplace_back(planned.allocate(1 + random() % 20));
        }
        for (const auto& earlier : planned.graph().nodes) {
            if (random() % 6 == 0 && earlier->id != node &&
                planned.graph().find(EdgeEnds{earlier->id, node}) == nullptr) {
                planned.graph().edges.push_back({earlier->id, node});
            }
        }
    }
    return planned;
}

/// For every set of nodes that could have run at some moment, the buffers that are then live, as a bit set.
std::set<unsigned> liveSetsOf(const Graph& graph) {
    const Topology topology(graph);
    std::set<unsigned> sets;
    for (unsigned done = 0; done < 1U << topology.size(); ++done) {
        const auto isDone = [done](const Topology::Neighbour& each) { return (done >> each.node & 1U) != 0; };
        unsigned live = 0;
        bool isPossible = true;
        for (NodeIndex node = 0; node < topology.size() && isPossible; ++node) {
            if (isDone({node})) {
                const std::string& name = topology.node(node).name.text;
                isPossible = std::ranges::all_of(topology.predecessors(node), isDone);
                live ^= 1U << (name.back() - '0');
            }
        }
        if (isPossible) {
            sets.insert(live);
        }
    }
    return sets;
}

std::uint64_t weightOf(const Document& document, unsigned live) {
    std::uint64_t bytes = 0;
    for (std::size_t buffer = 0; buffer < document.buffers.size(); ++buffer) {
        bytes += (live >> buffer & 1U) * document.buffers[buffer].count;
    }
    return bytes;
}

std::uint64_t heaviestOf(const Document& document, const Graph& graph) {
    std::uint64_t peak = 0;
    for (const unsigned live : liveSetsOf(graph)) {
        peak = std::max(peak, weightOf(document, live));
    }
    return peak;
}

unsigned bitOf(const PlannedAllocation& allocation) {
    return 1U << std::stoi(allocation.buffer.text);
}

} // namespace

class MemoryPlanTest : public QObject {
    Q_OBJECT

private slots:
    void threeParallelGibibytesNeedThreeAndChainedOne() {
        constexpr std::uint64_t gibibyte = 1U << 30U;
        Planned planned;
        for (int count = 0; count < 3; ++count) {
            planned.release(planned.allocate(gibibyte));
        }
        const MemoryPlan plan = planned.plan();
        QCOMPARE(plan.peak.value, 3 * gibibyte);
        QCOMPARE(plan.edges.size(), 2U);
        QCOMPARE(describe(plan, Topology(planned.graph())).at(3),
                 "With an edge from free0 to alloc1, the peak is 2 GiB");
        lowerPeakFix(plan, Topology(planned.graph()), 2).apply(planned.document, planned.graph());
        const MemoryPlan chained = planned.plan();
        QCOMPARE(chained.peak.value, gibibyte);
        QVERIFY(chained.edges.empty());
        QCOMPARE(chained.allocations[1].sharesWith, (std::vector<std::size_t>{0, 2}));
    }

    void thePeakAndTheSharingAreThoseOfEveryPossibleOrder() {
        std::mt19937 random(5);
        for (int round = 0; round < 200; ++round) {
            Planned planned = randomlyPlanned(random);
            const MemoryPlan plan = planned.plan();
            const std::set<unsigned> liveSets = liveSetsOf(planned.graph());
            unsigned atPeak = 0;
            for (const PlannedAllocation& allocation : plan.allocations) {
                atPeak |= allocation.atPeak ? bitOf(allocation) : 0;
                QVERIFY(!allocation.atPeak ||
                        (allocation.firstStage <= plan.peakStage && plan.peakStage < allocation.lastStage));
                for (std::size_t other = 0; other < plan.allocations.size(); ++other) {
                    const unsigned both = bitOf(allocation) | bitOf(plan.allocations[other]);
                    const bool meet =
                        std::ranges::any_of(liveSets, [&](unsigned live) { return (live & both) == both; });
                    QCOMPARE(std::ranges::count(allocation.sharesWith, other), meet ? 0 : 1);
                }
            }
            QVERIFY(liveSets.contains(atPeak));
            QCOMPARE(weightOf(planned.document, atPeak), plan.peak.value);
            QCOMPARE(heaviestOf(planned.document, planned.graph()), plan.peak.value);
        }
    }

    void theFirstEdgeIsTheBestFromAFreeToAnAllocAndEachKeepsItsPromise() {
        std::mt19937 random(6);
        int lowered = 0;
        for (int round = 0; round < 100; ++round) {
            Planned planned = randomlyPlanned(random);
            const Topology topology(planned.graph());
            const MemoryPlan plan = planned.plan();
            std::uint64_t best = plan.peak.value;
            for (const PlannedAllocation& first : plan.allocations) {
                for (const PlannedAllocation& second : plan.allocations) {
                    const Edge edge{topology.node(first.free.value_or(0)).id, topology.node(second.alloc).id};
                    if (Graph graph = topology.graph(); first.free && !whyNotConnect(graph, edge)) {
                        addEdge(graph, edge);
                        best = std::min(best, heaviestOf(planned.document, graph));
                    }
                }
            }
            QCOMPARE(plan.edges.empty() ? plan.peak.value : plan.edges.front().peak.value, best);
            lowered += best < plan.peak.value ? 1 : 0;
            for (std::size_t count = 1; count <= plan.edges.size(); ++count) {
                Graph graph = topology.graph();
                lowerPeakFix(plan, topology, count).apply(planned.document, graph);
                QCOMPARE(heaviestOf(planned.document, graph), plan.edges[count - 1].peak.value);
            }
        }
        QVERIFY(lowered > 50);
    }

    void aCycleHasNoPlanAndAnEscapeHasNoEnd() {
        Planned planned;
        const NodeId alloc = planned.allocate(1);
        QCOMPARE(planned.plan().allocations.at(0).lastStage, planned.plan().stages);
        const NodeId free = planned.release(alloc);
        planned.graph().edges.push_back({free, alloc});
        QVERIFY(planned.plan().allocations.empty());
    }

    void mappingRoundsUpToThirtyTwoMebibytes() {
        QCOMPARE(roundedToSteps({}).value, 0U);
        QCOMPARE(roundedToSteps({1}).value, 33554432U);
        QCOMPARE(roundedToSteps({33554432}).value, 33554432U);
        QCOMPARE(roundedToSteps({33554433}).value, 67108864U);
    }
};

HEDDLE_TEST(MemoryPlanTest)

} // namespace heddle::test

#include "MemoryPlanTest.moc"
