#include "engine/analysis/RunAnalysis.h"
#include "engine/analysis/Lanes.h"
#include "engine/base/Hash.h"
#include "tests/engine/analysis/MadeUp.h"
#include "tests/support/Suite.h"

#include <fmt/format.h>

using namespace heddle;
using namespace heddle::test;

namespace {

QString pathOf(const Run& run) {
    QStringList names;
    for (const NodeIndex node : analyse(run).criticalPath) {
        names << QString::fromStdString(run.topology.node(node).name.text);
    }
    return names.join(' ');
}

QString lanesText(const Run& run) {
    QStringList lanes;
    for (const Lane& lane : lanesOf(run.topology, run.launch(0))) {
        QStringList names;
        for (const std::size_t span : lane.spans) {
            const auto node = run.launch(0).spans[span].node;
            names << (node ? QString::fromStdString(run.topology.node(*node).name.text) : "?");
        }
        lanes << (lane.depth == 0 ? "" : "+") + names.join(' ');
    }
    return lanes.join(" | ");
}

} // namespace

class RunAnalysisTest : public QObject {
    Q_OBJECT

private slots:
    void totalsComeFromUntracedLaunches() {
        std::vector<double> totals;
        for (int value = 200; value >= 100; --value) {
            totals.push_back(value);
        }
        const auto analysis =
            analyse(madeUpRun(sketch("a"), {{{"a", 0, 900}}, {{"a", 0, 700}}, {{"a", 0, 800}}}, totals));
        QCOMPARE(analysis.total, (Spread{us(150), us(105), us(195), 101}));
        QCOMPARE(formatSpread(*analysis.total), "105.0 to 195.0 µs");
        QCOMPARE(analysis.medianLaunch, 2U);
        QCOMPARE(analysis.timesOf(0)->duration.median, us(800));
        QCOMPARE(analysis.busy, us(800));
    }

    void whatWasNotMeasuredStaysUnknown() {
        const auto untraced = analyse(madeUpRun(sketch("a b", "a~b"), {}, {5}));
        QVERIFY(untraced.total && !untraced.medianLaunch && !untraced.timesOf(0) && !untraced.isCritical(0));
        QVERIFY(untraced.overlaps.empty());
        const auto cut = analyse(madeUpRun(sketch("a"), {{{"a", 0, 5}}, {}}));
        QVERIFY(!cut.total && !compareWithBaseline(cut, untraced));
    }

    void overlapIsSplitIntoWorkAndWaitingAndCountedOnce() {
        const auto analysis = analyse(pipelineRun(EdgeType::Programmatic));
        const Overlap* overlap = analysis.overlapOf(1, 2);
        QVERIFY(overlap && overlap == analysis.overlapInto(2) && !analysis.overlapInto(1) && !analysis.overlapOf(0, 2));
        QCOMPARE(overlap->trigger, us(20));
        QCOMPARE(overlap->waiting, us(70));
        QCOMPARE(overlap->after, us(21));
        QCOMPARE(describe(*overlap), "overlap 100.0 µs, of which 30.0 µs is work");
        QCOMPARE(analysis.timesOf(2)->duration.median, us(121));
        QCOMPARE(analysis.timesOf(2)->added, us(21));
        QCOMPARE(analysis.busy, us(82 + 141 + 24));
        QVERIFY(analyse(pipelineRun(EdgeType::Default)).overlaps.empty());
    }

    void anUntimedWaitIsUnknownUnlessTheKernelHasNone() {
        Document document = sketch("a b", "a~b");
        const std::vector<MadeUpLaunch> launches{
            {{"a", 0, 50}, {"b", 10, 60}}, {{"a", 0, 50}, {"b", 51, 60}}, {{"a", 0, 50}, {"b", 10, 60}}};
        QCOMPARE(describe(analyse(madeUpRun(document, launches)).overlaps.at(0)), "overlap 40.0 µs");
        document.facts = SourceFacts{stableHash(*document.source), {{.name = FunctionName("work"), .waits = false}}};
        QCOMPARE(analyse(madeUpRun(document, launches)).overlaps.at(0).work, us(40));
    }

    void p4AnEdgeThatGotNoOverlapIsStillListed() {
        const auto analysis = analyse(madeUpRun(sketch("a b", "a~b"), {{{"a", 0, 50}, {"b", 51, 60}}}));
        QCOMPARE(describe(analysis.overlaps.at(0)), "no overlap");
        QCOMPARE(analysis.overlaps.at(0).after, us(9));
    }

    void theCriticalPathFollowsEdgesNotTime() {
        // "aside" ends just before "last" starts, but nothing joins them.
        const MadeUpRun run =
            madeUpRun(sketch("root short long join:empty off last aside tail:free",
                             "root>short root>long short>join long>join join>off off>last last>tail"),
                      {{{"root", 0, 5}, {"short", 6, 10}, {"long", 6, 40}, {"aside", 0, 44}, {"last", 45, 50}}});
        QCOMPARE(pathOf(run), "root long join off last");
        QVERIFY(analyse(run).isCritical(2, 3) && !analyse(run).isCritical(1, 3));
    }

    void aLaunchOrderEdgeHoldsItsTargetOnlyUntilTheSourceStarts() {
        QCOMPARE(pathOf(madeUpRun(sketch("slow gate last", "slow^last gate>last"),
                                  {{{"slow", 0, 50}, {"gate", 0, 20}, {"last", 21, 90}}})),
                 "gate last");
    }

    void nestedNodesAreTimedByWhatIsInside() {
        const MadeUpRun run = madeUpRun(sketch("first loop:conditional loop/step loop/inner:child inner/x inner/y last",
                                               "first>loop step>inner x~y loop>last"),
                                        {{{"first", 0, 9},
                                          {"step", 10, 20},
                                          {"x", 21, 30},
                                          {"y", 25, 32},
                                          {"step", 40, 50},
                                          {"x", 51, 60},
                                          {"y", 55, 62},
                                          {"last", 70, 80}}});
        const auto analysis = analyse(run);
        QCOMPARE(pathOf(run), "first loop step inner x y last");
        QVERIFY(analysis.isCritical(1, 6));
        QCOMPARE(analysis.timesOf(1)->duration.median, us(52));
        QCOMPARE(analysis.timesOf(1)->added, us(42));
        QCOMPARE(analysis.timesOf(1)->iterations, 2U);
        QCOMPARE(analysis.timesOf(2)->duration.median, us(20));
        QCOMPARE(analysis.overlapOf(4, 5)->overlap, us(5));
    }

    void aBranchInALoopCountsEveryBodyAndOnlyItsOwnTime() {
        Document document = sketch("loop:conditional loop/test loop/pick:conditional pick/yes pick/no", "test>pick");
        auto& nodes = document.graphs.front().nodes;
        nodes[2].edit().operation = Conditional{ConditionType::IfElse};
        nodes[4].edit().scope.body = 1;
        const auto analysis = analyse(madeUpRun(
            document,
            {{{"test", 0, 9}, {"yes", 10, 12}, {"test", 20, 29}, {"no", 30, 35}, {"test", 40, 49}, {"yes", 50, 52}}}));
        QCOMPARE(analysis.timesOf(2)->iterations, 3U);
        QCOMPARE(analysis.timesOf(2)->duration.median, us(2 + 5 + 2));
        QCOMPARE(analysis.timesOf(0)->duration.median, us(52));
    }

    void anInnerLoopDoesNotInflateTheOuterOne() {
        const auto analysis =
            analyse(madeUpRun(sketch("outer:conditional outer/a outer/inner:conditional inner/b", "a>inner"),
                              {{{"a", 0, 1}, {"b", 2, 3}, {"b", 4, 5}, {"b", 6, 7}}}));
        QCOMPARE(analysis.timesOf(0)->iterations, 1U);
        QCOMPARE(analysis.timesOf(2)->iterations, 3U);
    }

    void aCycleOrALongChainDoesNotHangIt() {
        QCOMPARE(pathOf(madeUpRun(sketch("a b", "a>b b>a"), {{{"a", 0, 1}, {"b", 2, 3}}})), "a b");
        constexpr int length = 50'000;
        std::string nodes = "n0";
        std::string edges;
        MadeUpLaunch launch{{"n0", 0, 1}};
        for (int index = 1; index < length; ++index) {
            nodes += fmt::format(" n{}", index);
            edges += fmt::format(" n{}>n{}", index - 1, index);
            launch.push_back({fmt::format("n{}", index), 2.0 * index, 2.0 * index + 1});
        }
        QCOMPARE(std::ssize(analyse(madeUpRun(sketch(nodes, edges), {launch})).criticalPath), length);
    }

    void hostNodesAreNotGpuTimeAndUnmatchedSpansAre() {
        const auto analysis =
            analyse(madeUpRun(sketch("a h:host", "a>h"), {{{"a", 0, 10}, {"", 5, 15}, {"h", 20, 90}}}));
        QCOMPARE(analysis.busy, us(15));
        QCOMPARE(analysis.matchedSpans, 2U);
        QCOMPARE(analysis.unmatchedSpans, 1U);
    }

    void aDifferenceInsideTheSpreadSaysSo() {
        const auto full = analyse(pipelineRun(EdgeType::Default));
        QCOMPARE(describe(*compareWithBaseline(analyse(pipelineRun(EdgeType::Programmatic)), full)),
                 "30.0 µs faster (−10.8%)");
        QCOMPARE(describe(*compareWithBaseline(analyse(madeUpRun(sketch("a"), {}, {270, 281, 290})), full)),
                 "2.0 µs slower (+0.7%), within the spread");
    }

    void lanesFollowBranches() {
        QCOMPARE(lanesText(pipelineRun(EdgeType::Programmatic)), "upload | produce reduce | +consume");
        // Packing by time alone would move b2 up into the gap between a1 and a2.
        QCOMPARE(lanesText(madeUpRun(sketch("a1 a2 b1 b2 end h:host", "a1>a2 b1>b2 a2>end b2>end"), {{{"a1", 0, 10},
                                                                                                      {"b1", 1, 11},
                                                                                                      {"b2", 12, 14},
                                                                                                      {"a2", 15, 20},
                                                                                                      {"end", 21, 22},
                                                                                                      {"h", 0, 5},
                                                                                                      {"", 3, 4}}})),
                 "a1 a2 end | b1 b2 | h | ?");
    }
};

HEDDLE_TEST(RunAnalysisTest)
#include "RunAnalysisTest.moc"
