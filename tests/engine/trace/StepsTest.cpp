#include "engine/analysis/Steps.h"
#include "engine/analysis/KernelTotals.h"
#include "engine/analysis/Lanes.h"
#include "tests/engine/analysis/MadeUp.h"
#include "tests/engine/trace/Script.h"
#include "tests/support/Suite.h"

using namespace heddle;
using namespace heddle::test;

namespace {

/// Forty launches of a chain of twenty kernels, which take 10 µs unless `lengthOf(launch, node)` gives more.
std::size_t interruptedIn(const std::function<double(std::uint32_t, std::uint32_t)>& lengthOf) {
    Script script;
    Script::Nodes nodes{script.kernel("k")};
    for (std::uint32_t node = 1; node < 20; ++node) {
        nodes.push_back(script.kernel("k", {node - 1}));
    }
    const auto executable = script.instantiate(nodes);
    for (std::uint32_t launch = 0; launch < 40; ++launch) {
        const std::uint32_t correlation = script.launch(executable);
        for (std::uint32_t node = 0; node < 20; ++node) {
            const double start = std::exchange(script.now, script.now + std::max(lengthOf(launch, node), 10.0));
            script.span(executable, correlation, node, "k", start, script.now);
        }
    }
    return std::ranges::count(traceOf(script)->launches, true, &ObservedLaunch::isInterrupted);
}

} // namespace

class StepsTest : public QObject {
    Q_OBJECT

private slots:
    void aStepOfTwoGraphsIsFoundPastItsWarmUp() {
        Script script;
        const auto forward = script.instantiate({script.kernel("forward")});
        const auto backward = script.instantiate({script.kernel("left"), script.kernel("right")});
        double start = 100;
        for (const double length : {9000, 5000, 1000, 1000, 1000, 1000, 1000, 1000}) {
            script.now = start - 5;
            script.span(forward, script.launch(forward), 0, "forward", start, start + 100);
            const std::uint32_t correlation = script.launch(backward);
            script.span(backward, correlation, 0, "left", start + 100, start + 200);
            script.span(backward, correlation, 1, "right", start + 210, start + 300);
            script.span({}, 9999, 0, "eager", start + 300, start + 350);
            script.range("load", start + 400, start + 900);
            start += length;
        }
        const auto trace = traceOf(script);
        const Steps steps = stepsOf(*trace, idlePeriodsOf(*trace)).value();
        QCOMPARE(steps.launchesInStep, 2U);
        QCOMPARE(steps.warmUp, 2U);
        QCOMPARE(steps.count, 5U);
        QCOMPARE(steps.median.length(), us(1000));
        QCOMPARE(steps.work->nodes, us(290));
        QCOMPARE(steps.work->gaps, us(10));
        QCOMPARE(steps.work->kernels, us(50));
        QCOMPARE(steps.host.front().cause, "load");
        QCOMPARE(steps.host.front().time, us(500));
        QCOMPARE(steps.profiler(), us(0));
    }

    void twoLaunchesMakeNoStep() {
        Script script;
        const auto executable = script.instantiate({script.kernel("a")});
        script.launch(executable);
        script.launch(executable);
        const auto trace = traceOf(script);
        QVERIFY(!stepsOf(*trace, idlePeriodsOf(*trace)));
    }

    void pausesThatLandAnywhereAreInterruptions() {
        QCOMPARE(interruptedIn([](auto launch, auto node) { return launch == 4 * node + 1 ? 2000 : 0; }), 10U);
    }

    void nodesThatVaryByThemselvesAreNoInterruption() {
        QCOMPARE(interruptedIn([](auto launch, auto node) { return node == 7 && launch % 8 == 0 ? 2000 : 0; }), 0U);
        QCOMPARE(interruptedIn([](auto launch, auto node) { return node % 2 == 0 && launch > 35 ? 2000 : 0; }), 0U);
    }

    void timeAloneLeavesOutEveryOverlap() {
        Script script;
        script.span({}, 1, 0, "nccl", 0, 100);
        script.span({}, 2, 0, "gemm", 10, 30);
        script.span({}, 3, 0, "gemm", 90, 120);
        const KernelTotals totals = totalsByKernel(*traceOf(script));
        QCOMPARE(totals.rows.at(0).added, us(100));
        QCOMPARE(totals.rows.at(0).alone, us(70));
        QCOMPARE(totals.rows.at(1).alone, us(20));
    }

    void timerNoiseIsNoOverlap() {
        RowPacker rows;
        QCOMPARE(rows.place(us(0), us(2)), 0U);
        QCOMPARE(rows.place(us(1.904), us(4)), 0U);
        QCOMPARE(rows.place(us(3), us(5)), 1U);
    }
};

HEDDLE_TEST(StepsTest)
#include "StepsTest.moc"
