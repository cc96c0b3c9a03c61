#include "engine/formats/hrec/RunCollector.h"
#include "engine/model/Edits.h"
#include "tests/support/Suite.h"
#include "tests/ui/canvas/Samples.h"
#include "ui/canvas/Wording.h"

#include <QLabel>

using namespace heddle;
using namespace heddle::test;
using namespace std::chrono_literals;

namespace {

Document withFirstEdge(EdgeType type) {
    Document document = chainSample();
    document.graphs.front().edges.front().type = type;
    return document;
}

/// Made-up times: a runs 120 µs, and b, if it may, works 30 µs beside it and then waits.
RunPointer madeUpRun(const Document& document, Nanoseconds total, int capability = 90) {
    const bool early = document.graphs.front().edges.front().type != EdgeType::Default;
    const Span producer{.node = 0, .start = 0us, .end = 120us, .trigger = 20us};
    const Span consumer = early ? Span{.node = 1, .start = 20us, .end = 140us, .waitStart = 50us, .waitEnd = 120us}
                                : Span{.node = 1, .start = 120us, .end = 170us};
    RunCollector collector;
    collector.add(
        DeviceInfo{.name = "Test GPU", .capability = capability, .driverVersion = 13000, .cuptiVersion = "13.0"});
    collector.add(RunStarted{.version = 1, .document = writeDocument(document)});
    collector.add(TracedLaunch{{producer, consumer}});
    collector.add(TimedLaunches{{total}});
    return collector.add(RunEnded{.droppedRecords = 2});
}

QString firstEdgeLabel(WindowDriver& driver) {
    const ui::Wire* wire = driver.canvas().scene().find(EdgeEnds{driver.node("a").id, driver.node("b").id});
    return driver.canvas().marks().labelOf(*wire);
}

QString labelText(WindowDriver& driver, const QString& name) {
    return dynamic_cast<QLabel&>(driver.widget(name)).text();
}

/// "title: summary" for each node of a file under tests/data.
QStringList cardsOf(const QString& file) {
    WindowDriver driver;
    driver.window().open(resourcePath("../tests/data/" + file));
    driver.settle();
    QStringList cards;
    for (const auto& node : driver.session().document.graph().nodes) {
        cards << ui::cardTitle(*node, driver.session()) + ": " + ui::cardSummary(*node, driver.session());
    }
    return cards;
}

} // namespace

class MarksTest : public QObject {
    Q_OBJECT

private slots:
    void aSavingIsClaimedOnlyAgainstABaselineThatDiffersInThatEdge() {
        WindowDriver driver;
        load(driver, withFirstEdge(EdgeType::Programmatic));
        QCOMPARE(firstEdgeLabel(driver), "PDL");
        driver.session().trace.showRun(madeUpRun(withFirstEdge(EdgeType::Programmatic), 145us), true);
        const QString overlap = "PDL · overlap 100.0 µs\n30.0 µs of it is work";
        QCOMPARE(firstEdgeLabel(driver), overlap);

        driver.session().trace.setBaseline(madeUpRun(withFirstEdge(EdgeType::Default), 173us));
        QCOMPARE(firstEdgeLabel(driver), "PDL saves 28.0 µs");

        Document otherGrid = withFirstEdge(EdgeType::Default);
        std::get<Kernel>(otherGrid.graphs.front().nodes[2].edit().operation).grid.x = 2;
        Document otherEdge = withFirstEdge(EdgeType::Default);
        otherEdge.graphs.front().edges[1].type = EdgeType::Programmatic;
        for (const Document& document : {otherGrid, otherEdge}) {
            driver.session().trace.setBaseline(madeUpRun(document, 173us));
            QCOMPARE(firstEdgeLabel(driver), overlap);
        }
    }

    void theStatusBarSaysWhereNumbersComeFrom() {
        WindowDriver driver;
        load(driver, withFirstEdge(EdgeType::Programmatic));
        QCOMPARE(labelText(driver, "status.counts"), "5 nodes · 3 edges ·");
        driver.session().trace.showRun(madeUpRun(withFirstEdge(EdgeType::Programmatic), 145us, 80), false);
        QCOMPARE(labelText(driver, "status.source"),
                 "Recorded on Test GPU · Driver 13.0 · CUPTI 13.0 · 2 records dropped");
        QVERIFY(labelText(driver, "status.caveat").contains("run as default edges"));
        driver.setEdgeType("a", "b", EdgeType::Default);
        QVERIFY(labelText(driver, "status.source").contains("before the last edit"));
        QCOMPARE(labelText(driver, "status.caveat"), "");
    }

    void pinningTogglesTheBaseline() {
        WindowDriver driver;
        load(driver);
        QVERIFY(!driver.widget("pin").isEnabled());
        driver.session().trace.showRun(madeUpRun(chainSample(), 170us), true);
        driver.press("pin");
        QVERIFY(driver.session().trace.baseline() == driver.session().trace.run());
        driver.press("pin");
        QVERIFY(!driver.session().trace.baseline());
    }

    void theUpdateMethodIsExplainedOnRequest() {
        WindowDriver driver;
        load(driver);
        const RunPointer measured = madeUpRun(chainSample(), 170us);
        auto run = std::make_shared<Run>(*measured);
        run->update =
            Updated{UpdateMethod::Node, UpdateMethod::Node, {{UpdateMethod::Node, {}, "The gain changed."}}, 1, 9us};
        emit driver.window().runner().finished(run);
        QCOMPARE(driver.toast(), "Node update: 1 node in 9.0 µs. The executable graph was kept.");
        driver.press("toast.why");
        QVERIFY(labelText(driver, "toast.reasons").startsWith("The gain changed."));
    }

    void aFindingInsideABodyShowsOnTheNodeThatHoldsIt() {
        Document document;
        Graph& graph = document.graphs.front();
        const NodeId child = addNode(graph, {.operation = Child{}});
        const NodeId fine = addNode(graph, {.operation = Empty{}});
        addNode(graph, {.operation = Memset{.target = {BufferName("missing")}}, .scope = {child}});
        WindowDriver driver;
        load(driver, document);
        QCOMPARE(driver.canvas().marks().badgeOf(child).value().severity, Severity::Error);
        QVERIFY(!driver.canvas().marks().badgeOf(fine));
    }

    void changesInTheExecutableAreMarked() {
        WindowDriver driver;
        load(driver);
        ui::Runner& runner = driver.window().runner();
        runner.executables().add();
        Executable executable = runner.executables().all().back();
        executable.disabled = {NodeName("a")};
        executable.overrides[NodeName("b")] = driver.node("b").operation;
        const QImage before = driver.canvas().grab(driver.cardOf("a")).toImage();
        runner.executables().change(executable);
        QCOMPARE(driver.canvas().marks().divergenceOf(driver.node("b")), ui::Divergence::Overridden);
        QCOMPARE(driver.canvas().marks().divergenceOf(driver.node("c")), ui::Divergence::None);
        QVERIFY(driver.canvas().grab(driver.cardOf("a")).toImage() != before);
    }

    void aRecordedCardNamesItsBuffers() {
        QCOMPARE(cardsOf("faults/free-races-use.hrec"),
                 QStringList(
                     {"Allocate: allocates buffer1 · 1 MiB", "store: 1 × 1 threads", "Free: frees buffer1 · 1 MiB"}));
    }

    void aCardLeavesOutWhatADumpDoesNotSay() {
        const QStringList cards = cardsOf("corpus/dumps/all-kinds.plain.dot");
        for (const char* card : {"Memset: 1 MiB", "tiny: kernel", "Memcpy DtoH: 4 KiB",
                                 "Event record: records an event", "Allocate: allocates memory"}) {
            QVERIFY2(cards.contains(card), qPrintable(cards.join('\n')));
        }
    }
};

HEDDLE_TEST(MarksTest)
#include "MarksTest.moc"
