#include "engine/analysis/Schedule.h"
#include "engine/analysis/CompareRuns.h"
#include "engine/base/Error.h"
#include "engine/predict/NodePairs.h"
#include "tests/engine/analysis/MadeUp.h"
#include "tests/support/Suite.h"

using namespace heddle;
using namespace heddle::test;

namespace {

/// Each node starts 1 µs after its last dependency. The long branch takes 40 µs and the short one 10.
MadeUpRun diamondRun() {
    return madeUpRun(sketch("top long short join", "top>long top>short long>join short>join"),
                     {{{"top", 0, 10}, {"long", 11, 51}, {"short", 11, 21}, {"join", 52, 62}}});
}

/// Each kernel starts when the one before has passed its wait, and then adds 30 µs.
MadeUpRun overlappingRun() {
    return madeUpRun(sketch("a b c", "a~b b~c"), {{{"a", 0, 30}, {"b", 2, 60}, {"c", 30, 90}}});
}

Nanoseconds estimated(const Run& run, const WhatIf& change) {
    return estimate(run.topology, run.launch(0), change).estimated;
}

Topology chainOf(const std::string& functions) {
    Graph graph;
    for (std::uint32_t index = 0; index < functions.size(); ++index) {
        graph.nodes.emplace_back(Node{{index + 1},
                                      NodeName(std::to_string(index)),
                                      Kernel{.function = FunctionName(functions.substr(index, 1))}});
    }
    return Topology(graph);
}

} // namespace

class ScheduleTest : public QObject {
    Q_OBJECT

private slots:
    void onlyTheShortBranchHasSlack() {
        const MadeUpRun run = diamondRun();
        const auto slack = slackIn(run.topology, run.launch(0));
        for (const NodeIndex node : {0, 1, 3}) {
            QCOMPARE(slack[node]->slack, us(0));
        }
        QCOMPARE(slack[2]->slack, us(30));
        QCOMPARE(slack[3]->gap, us(1));
        QVERIFY(!slack[0]->gap);
    }

    void aFasterNodeHelpsUntilAnotherBranchIsLonger() {
        const MadeUpRun run = diamondRun();
        QCOMPARE(estimated(run, {}), us(62));
        QCOMPARE(estimated(run, {.faster = {{1, 2}}}), us(42));
        QCOMPARE(estimated(run, {.faster = {{1, 40}}}), us(32));
        QCOMPARE(estimated(run, {.faster = {{2, 2}}}), us(62));
        QCOMPARE(estimated(run, {.faster = {{2, 0.2}}}), us(72));
    }

    void anEdgeThatIsGoneFreesItsTarget() {
        const MadeUpRun run = diamondRun();
        QCOMPARE(estimated(run, {.without = {{1, 3}}}), us(51));
        QCOMPARE(estimated(run, {.without = {{0, 1}}}), us(51));
        QCOMPARE(estimated(run, {.without = {{2, 3}}}), us(62));
        QVERIFY_THROWS_EXCEPTION(Error, estimated(run, {.without = {{0, 3}}}));
        QVERIFY_THROWS_EXCEPTION(Error, estimated(run, {.faster = {{0, 0}}}));
    }

    void waitingIsNotSpedUp() {
        const MadeUpRun run = overlappingRun();
        QCOMPARE(estimated(run, {}), us(90));
        QCOMPARE(estimated(run, {.faster = {{1, 2}}}), us(75));
        QCOMPARE(estimated(run, {.faster = {{0, 3}, {1, 3}, {2, 3}}}), us(30));
        for (const auto& node : slackIn(run.topology, run.launch(0))) {
            QCOMPARE(node->slack, us(0));
        }
    }

    void aFasterNodeInsideABodyShortensWhatHoldsIt() {
        const MadeUpRun run =
            madeUpRun(sketch("box:child box/x box/y end", "box>end"), {{{"x", 0, 20}, {"y", 0, 14}, {"end", 21, 25}}});
        QCOMPARE(estimated(run, {.faster = {{1, 2}}}), us(19));
        QCOMPARE(slackIn(run.topology, run.launch(0))[2]->slack, us(6));
    }

    void alignsAroundInsertedAndReplacedNodes() {
        const auto text = [](const std::string& before, const std::string& after) {
            const NodePairs pairs = pairNodes(chainOf(before), chainOf(after), {});
            std::string listed;
            for (std::size_t node = 0; node < after.size(); ++node) {
                listed += {pairs.previous[node] ? before[*pairs.previous[node]] : '-', after[node], ' '};
            }
            for (std::size_t old = 0; old < before.size(); ++old) {
                listed += pairs.next[old] ? "" : std::string{before[old], '-', ' '};
            }
            return listed;
        };
        QCOMPARE(text("abcabc", "abxcayc"), "aa bb -x cc aa by cc ");
        QCOMPARE(text("xab", "ab"), "aa bb x- ");
        QCOMPARE(text("abcx", "xabc"), "xx aa bb cc ");
        QCOMPARE(text("", "a"), "-a ");
    }

    void timesPairByNameAndARenamedNodeByItsPlace() {
        const MadeUpRun before = madeUpRun(sketch("a b c"), {{{"a", 0, 10}, {"b", 10, 30}, {"c", 30, 60}}});
        const MadeUpRun after = madeUpRun(sketch("b a z"), {{{"b", 0, 20}, {"a", 20, 30}, {"z", 30, 60}}});
        const RunComparison comparison = compareRuns(before, analyse(before), after, analyse(after));
        QCOMPARE(comparison.nodes.size(), 3U);
        QCOMPARE(comparison.nodes[0].difference(), us(0));
    }

    void putsTheNodeThatChangedMostFirst() {
        const Document document = sketch("a b c", "a>b b>c");
        const MadeUpRun before = madeUpRun(document, {{{"a", 0, 10}, {"b", 10, 30}, {"c", 30, 40}}});
        const MadeUpRun after = madeUpRun(document, {{{"a", 0, 11}, {"b", 11, 16}, {"c", 16, 26}}});
        const RunComparison comparison = compareRuns(before, analyse(before), after, analyse(after));
        QCOMPARE(comparison.launch->difference, us(-14));
        QCOMPARE(comparison.nodes[0].after->node, 1U);
        QCOMPARE(comparison.nodes[0].difference(), us(-15));
        QVERIFY(comparison.nodes[2].withinSpread);
    }
};

HEDDLE_TEST(ScheduleTest)
#include "ScheduleTest.moc"
