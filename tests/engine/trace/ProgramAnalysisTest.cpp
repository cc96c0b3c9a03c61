#include "engine/analysis/GraphList.h"
#include "engine/analysis/Idle.h"
#include "engine/analysis/KernelTotals.h"
#include "engine/analysis/MemoryUse.h"
#include "tests/engine/analysis/MadeUp.h"
#include "tests/engine/trace/Script.h"
#include "tests/support/Suite.h"

using namespace heddle;
using namespace heddle::test;

class ProgramAnalysisTest : public QObject {
    Q_OBJECT

private slots:
    void groupsGraphsByShapeAndRanksTheirLaunches() {
        Script script;
        script.instantiate({script.kernel("a"), script.kernel("b", {0})});
        const auto timed = script.instantiate({script.kernel("a")});
        script.launch(script.instantiate({script.kernel("other")}));
        for (int length = 200; length > 0; --length) {
            script.now += 1000;
            script.span(timed, script.launch(timed), 0, "a", script.now + 5, script.now + 5 + length);
        }
        const auto trace = traceOf(script);
        const auto groups = graphsByShape(*trace);
        QCOMPARE(groups.size(), 2U);
        QCOMPARE(groups[0].graphs.size(), 2U);
        QCOMPARE(groups[0].launches, 201U);
        const LaunchTimes times = *groups[0].graphs[0].times;
        QCOMPARE(times.p99, us(198));
        QCOMPARE(times.spread.median, us(100.5));
        QCOMPARE(times.slowestLaunch.index, 1U);
        QCOMPARE(busiestGraph(*trace).index, 1U);
    }

    void countsOverlapOnceAndGapsApart() {
        Script script;
        const auto executable =
            script.instantiate({script.kernel("a"), script.kernel("b", {0}), script.kernel("a", {1})});
        const auto launch = script.launch(executable);
        script.span(executable, launch, 0, "a", 10, 20);
        script.span(executable, launch, 1, "b", 12, 50);
        script.span(executable, launch, 2, "a", 53, 58);
        script.span({}, 999, 0, "outside", 100, 101);
        const auto trace = traceOf(script);
        const KernelTotals totals = totalsByKernel(*trace, Ref<ObservedGraph>{0});
        QCOMPARE(totals.rows.size(), 2U);
        QCOMPARE(totals.rows[0].name, "b");
        QCOMPARE(totals.rows[0].reported, us(38));
        QCOMPARE(totals.rows[0].added, us(30));
        QCOMPARE(totals.rows[1].count, 2U);
        QCOMPARE(totals.gaps, us(3));
        QCOMPARE(spanTotalsOf(*trace).busy, us(46));
        QCOMPARE(spanTotalsOf(*trace).outsideGraphs, 1U);
    }

    void blamesIdleTimeOnTheInnermostRange() {
        Script script;
        const auto executable = script.instantiate({script.kernel("a")});
        const auto run = [&](double called, double start) {
            script.now = called;
            script.span(executable, script.launch(executable), 0, "a", start, start + 100);
        };
        run(10, 20);
        script.range("step", 5, 9000);
        script.range("schedule", 50, 5050);
        script.span({}, 999, 0, "outside", 1000, 1200);
        run(5060, 5070);
        run(5080, 5200);
        script.now = 6000;
        script.launch(executable);
        run(8000, 8010);
        const auto trace = traceOf(script);
        const auto periods = idlePeriodsOf(*trace);
        QCOMPARE(periods.size(), 2U);
        QCOMPARE(periods[0].idle, us(5070 - 120 - 200));
        QCOMPARE(periods[0].parts.front().cause, "schedule");
        QCOMPARE(periods[1].idle, us(30));
        QCOMPARE(periods[1].parts.front().cause, "already launched");
    }

    void attributesMemoryToCapturesAndKeepsTheRestApart() {
        Script script;
        script.allocate(heap, 100 * mebibyte);
        script.beginCapture("first");
        script.allocate(2 * heap, 20 * mebibyte);
        script.allocate(3 * heap, 7 * mebibyte);
        script.free(3 * heap);
        script.thread = 11;
        script.allocate(4 * heap, 2 * mebibyte);
        script.thread = 10;
        script.endCapture();
        const Script::Nodes nodes{script.kernel("a", {}, {words({heap, 2 * heap + 64})})};
        script.instantiate(script.listing(nodes), 0, raw::FreeMemory{{500 * mebibyte}, {498 * mebibyte}});
        script.beginCapture("second");
        script.endCapture();
        script.instantiate(nodes);
        script.add(raw::DeviceMemory{us(100), 0, {600 * mebibyte}});

        const MemoryUse use = memoryUseOf(*traceOf(script));
        QCOMPARE(use.graphs[0].captured.value, 22 * mebibyte);
        QCOMPARE(use.graphs[0].lent.value, 20 * mebibyte);
        QCOMPARE(use.graphs[0].own().value, 24 * mebibyte);
        QCOMPARE(use.graphs[1].own().value, 0U);
        QCOMPARE(use.graphs[1].borrowed.value, 20 * mebibyte);
        QCOMPARE(use.graphs[1].outside.value, 100 * mebibyte);
        QCOMPARE(use.shared.size(), 2U);
        QVERIFY(use.shared[0].fromCaptures && !use.shared[1].fromCaptures);
        QCOMPARE(use.devices.at(0).unexplained.value, (424 - 100 - 22 - 2) * mebibyte);
    }

    void forgetsACostThatAnotherProcessDisturbed() {
        Script first(1);
        Script second(2);
        first.instantiate(first.listing({first.kernel("a")}), 0, raw::FreeMemory{{410 * mebibyte}, {400 * mebibyte}});
        second.allocate(heap, 100 * mebibyte);
        QVERIFY(!memoryUseOf(*traceOf({&first, &second})).graphs[0].instantiation);
        QCOMPARE(memoryUseOf(*traceOf(first)).graphs[0].instantiation->value, 10 * mebibyte);

        first.instantiate(first.listing({first.kernel("b")}), 0, raw::FreeMemory{{400 * mebibyte}, {450 * mebibyte}});
        QVERIFY(!memoryUseOf(*traceOf(first)).graphs[0].instantiation);
        QCOMPARE(traceOf(first)->limits.size(), 1U);
    }
};

HEDDLE_TEST(ProgramAnalysisTest)
#include "ProgramAnalysisTest.moc"
