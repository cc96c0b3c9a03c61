#include "engine/trace/TraceBuilder.h"
#include "engine/analysis/GraphList.h"
#include "engine/analysis/MemoryUse.h"
#include "engine/analysis/ObservedJournal.h"
#include "engine/analysis/Schedule.h"
#include "engine/analysis/Steps.h"
#include "engine/base/Error.h"
#include "engine/predict/History.h"
#include "engine/rules/program/Diagnose.h"
#include "engine/trace/Observations.h"
#include "tests/engine/analysis/MadeUp.h"
#include "tests/engine/trace/Script.h"
#include "tests/support/Suite.h"

#include <random>

using namespace heddle;
using namespace heddle::test;

namespace {

/// The node of each span, launch by launch: "0 1 | 0 ?".
QString tiesOf(const Trace& trace) {
    QStringList launches;
    for (const ObservedLaunch& launch : trace.launches) {
        QStringList nodes;
        for (const auto span : launch.spans) {
            nodes << (trace[span].node ? QString::number(trace[span].node.index) : "?");
        }
        launches << nodes.join(' ');
    }
    return launches.join(" | ");
}

raw::GraphNode inside(std::uint32_t parent, raw::GraphNode node) {
    node.parent = parent;
    return node;
}

Script busyProgram() {
    Script script;
    script.allocate(heap, mebibyte);
    script.beginCapture("step");
    script.launchBeside("stray", {words({heap})});
    script.endCapture();
    const auto graph = script.listing(
        {Script::node(Kind::Alloc, {}, raw::AllocParams{2 * heap, {64}}), script.kernel("a", {0}, {words({heap})}),
         Script::node(Kind::Conditional, {1}, raw::ConditionalParams{ConditionType::While, 1}),
         inside(2, script.kernel("b", {}, {words({2 * heap, heap})}))});
    script.add(raw::UserObjectChanged{script.call("create"), raw::UserObjectAction::Create, 5, 1});
    script.add(raw::UserObjectChanged{script.call("move"), raw::UserObjectAction::GraphMove, 5, 1, graph.graph});
    const auto executable = script.instantiate(graph);
    for (const double start : {20, 40}) {
        script.span(executable, script.launch(executable), 1, "a", start, start + 2);
        script.span(executable, 0, 3, "b", start + 3, start + 4);
        script.free(heap);
        script.update(executable, graph);
    }
    script.update(executable, script.listing({script.kernel("c")}), 2);
    script.add(raw::DeviceMemory{us(30), 0, {mebibyte}});
    script.destroy(executable);
    return script;
}

void deriveEverything(const Trace& trace) {
    check(trace);
    graphsByShape(trace);
    idleByCause(idlePeriodsOf(trace));
    stepsOf(trace, idlePeriodsOf(trace));
    memoryUseOf(trace);
    History history;
    for (const JournalEntry& journalEntry : journalOf(trace)) {
        history.add(journalEntry);
    }
    const RunPointer run = runOf(share(trace), busiestGraph(trace));
    for (std::size_t launch = 0; run && launch < run->launches.size(); ++launch) {
        slackIn(run->topology, run->launch(launch));
    }
}

} // namespace

class TraceBuilderTest : public QObject {
    Q_OBJECT

private slots:
    void namesGraphsByTheRangeOfTheirCapture() {
        Script first(1);
        Script second(2);
        for (Script* script : {&first, &second}) {
            script->beginCapture("batch 8");
            script->endCapture();
            script->instantiate({script->kernel("a")});
        }
        second.instantiate({second.kernel("b")});
        const auto trace = traceOf({&first, &second});
        QCOMPARE(trace->processes.size(), 2U);
        QCOMPARE(trace->observations->gpus.size(), 1U);
        QCOMPARE(trace->document.graphs[0].name.text, "batch 8");
        QCOMPARE(trace->document.graphs[1].name.text, "batch 8 (2)");
        QCOMPARE(trace->document.graphs[2].name.text, "graph 3");
        QVERIFY(trace->warnings.empty());
    }

    void numbersNestedNodesDepthFirst() {
        // Root {r0, A, B, r3}, A = {a0, AA, a2}, B = {p, q}, AA = {x, y}: the driver gives AA 7 and 8, and B 9 and 10.
        Script script;
        const auto executable = script.instantiate(
            {script.kernel("r0"), Script::node(Kind::Child), Script::node(Kind::Child), script.kernel("r3"),
             inside(1, script.kernel("a0")), inside(1, Script::node(Kind::Child)), inside(1, script.kernel("a2")),
             inside(2, script.kernel("p")), inside(2, script.kernel("q")), inside(5, script.kernel("x")),
             inside(5, script.kernel("y"))});
        const auto launch = script.launch(executable);
        script.span(executable, launch, 10, "q", 13, 14);
        script.span(executable, launch, 7, "x", 11, 12);
        script.span(executable, launch, 4, "a0", 10, 11);
        script.span(executable, launch, 8, "not y", 15, 16);
        script.span(executable, launch, 99, "r3", 17, 18);
        QCOMPARE(tiesOf(*traceOf(script)), "4 9 8 ? ?");
    }

    void placesLoopBodiesByTimeThoughLaunchesWereQueued() {
        Script script;
        const auto executable =
            script.instantiate({Script::node(Kind::Conditional, {}, raw::ConditionalParams{ConditionType::While, 1}),
                                script.kernel("after", {0}), inside(0, script.kernel("body"))});
        script.span(executable, script.launch(executable), 1, "after", 20, 21);
        script.span(executable, script.launch(executable), 1, "after", 40, 41);
        for (const double start : {10, 12, 30}) {
            script.span(executable, 0, 2, "body", start, start + 1);
        }
        QCOMPARE(tiesOf(*traceOf(script)), "2 2 1 | 2 1");
    }

    void takesTheDriversOwnKernelForACopy() {
        Script script;
        const auto executable = script.instantiate({Script::node(Kind::Memcpy), Script::node(Kind::Memset)});
        const auto launch = script.launch(executable);
        script.span(executable, launch, 0, "memcpy128", 10, 11);
        script.span(executable, launch, 1, "gemm", 12, 13);
        const auto trace = traceOf(script);
        QCOMPARE(tiesOf(*trace), "0 ?");
        QCOMPARE((*trace)[trace->spans[0].work].kind, Kind::Memcpy);
    }

    void makesAVersionOnlyForOtherKernels() {
        Script script;
        const auto executable = script.instantiate({script.kernel("a", {}, {words({1})})});
        double start = 100;
        for (const char* name : {"a", "b", "a", "b"}) {
            script.update(executable, script.listing({script.kernel(name, {}, {words({2})})}));
            script.span(executable, script.launch(executable), 0, name, start, start + 1);
            start += 10;
        }
        const auto trace = traceOf(script);
        QCOMPARE(trace->graphs.size(), 2U);
        QCOMPARE(trace->graphs[0].supersededBy.index, 1U);
        QCOMPARE(trace->launches[2].graph.index, 0U);
        QCOMPARE(trace->launches[3].graph.index, 1U);
        QCOMPARE(tiesOf(*trace), "0 | 0 | 0 | 0");
    }

    void keepsTheSlowestLaunchInASample() {
        Script script;
        const auto executable = script.instantiate({script.kernel("a")});
        for (int launch = 0; launch < 100; ++launch) {
            const double start = 1000 + 10 * launch;
            script.span(executable, script.launch(executable), 0, "a", start, start + (launch == 37 ? 9 : 1));
        }
        const RunPointer run = runOf(traceOf(script), {0}, 10);
        QCOMPARE(run->launches.size(), 10U);
        QCOMPARE(std::ranges::count(run->launches, Ref<ObservedLaunch>{37}), 1);
    }

    void saysWhatIsMissingOrContradictory() {
        Script script;
        script.add(raw::Dropped{.records = 12});
        script.instantiate({script.kernel("a", {5})});
        script.instantiate({script.kernel("b")});
        TraceBuilder builder;
        builder.add(script.event());
        const auto trace = builder.finish();
        QCOMPARE(trace->graphs.size(), 1U);
        QCOMPARE(trace->warnings.size(), 3U);
        QVERIFY(trace->warnings[0].find("no end") != std::string::npos);
        QVERIFY(trace->warnings[1].find("dropped 12 records") != std::string::npos);
        QVERIFY(trace->warnings[2].find("has an edge from a node that is not") != std::string::npos);
    }

    void infersThatTheExecutableReleasesAUserObject() {
        Script script;
        const auto graph = script.listing({script.kernel("a")});
        script.add(raw::UserObjectChanged{script.call("create"), raw::UserObjectAction::Create, 5, 1});
        script.add(raw::UserObjectChanged{script.call("move"), raw::UserObjectAction::GraphMove, 5, 1, graph.graph});
        const auto executable = script.instantiate(graph);
        script.add(raw::GraphDestroyed{script.call("destroy"), graph.graph});
        script.span(executable, script.launch(executable), 0, "a", 10, 50);
        script.destroy(executable);
        History history;
        std::vector<Nanoseconds> releases;
        for (const JournalEntry& journalEntry : journalOf(*traceOf(script))) {
            history.add(journalEntry);
            if (std::holds_alternative<Released>(journalEntry.what)) {
                releases.push_back(journalEntry.time);
            }
        }
        QCOMPARE(releases, std::vector{us(50)});
        QCOMPARE(history.holdsOf({1}).size(), 3U);
    }

    void survivesDamagedRecords() {
        const Observed whole = busyProgram().event();
        std::mt19937 random(1);
        std::size_t withSpans = 0;
        for (int round = 0; round < 3000; ++round) {
            Observed damaged = whole;
            for (int change = 0; change <= round % 3; ++change) {
                damaged.records[random() % damaged.records.size()] =
                    static_cast<char>(random() % (round % 2 == 0 ? 8 : 256));
            }
            TraceBuilder builder;
            try {
                builder.add(damaged);
            } catch (const Error& error) {
                builder.warn(error.what());
            }
            const auto trace = builder.finish();
            deriveEverything(*trace);
            withSpans += trace->spans.empty() ? 0 : 1;
        }
        QVERIFY(withSpans > 500);
    }
};

HEDDLE_TEST(TraceBuilderTest)
#include "TraceBuilderTest.moc"
