#include "ui/panels/streams/StreamsPanel.h"
#include "tests/ui/inspector/Bench.h"
#include "ui/panels/findings/ApplyFix.h"
#include "ui/panels/streams/StepChip.h"
#include "ui/panels/streams/StreamLanes.h"

#include <fmt/format.h>

using namespace heddle;
using namespace heddle::test;

namespace {

struct StreamsBench {
    ui::Session session;
    ui::Compiler compiler{session.document};
    ui::Runner runner{session, compiler};
    std::unique_ptr<QWidget> owned{ui::makeStreamsPanel(session, runner)};
    QWidget& panel = *owned;

    explicit StreamsBench(const QString& start) {
        present(panel, {1600, 320});
        press(panel, start);
    }

    ui::StreamLanes& lanes() const { return shown<ui::StreamLanes>(panel, "streamLanes"); }
    const StreamProgram& program() const { return session.document.get().streamPrograms.at(0); }
    QString verdict() const { return labelText(panel, "captureVerdict"); }

    static QPoint onLane(int x, int lane) {
        return {x, ui::lanesTop() + ui::laneHeight() * lane + ui::laneHeight() / 2};
    }
    void add(int lane, const QString& call) const {
        QTest::mouseDClick(&lanes(), Qt::LeftButton, {}, onLane(lanes().width() - 5, lane));
        chooseFromMenu(call);
    }
    QStringList edges() const {
        QStringList list;
        for (const Edge& edge : session.document.graph().edges) {
            list << QString::fromStdString(fmt::format("{}{}{}", session.document.graph().find(edge.from)->name.text,
                                                       isProgrammatic(edge.type) ? '~' : '>',
                                                       session.document.graph().find(edge.to)->name.text));
        }
        return list;
    }
};

} // namespace

class StreamsPanelTest : public QObject {
    Q_OBJECT

private slots:
    void aSideStreamMustForkAndJoin() {
        StreamsBench bench("blankStreams");
        bench.add(0, "Memset");
        bench.add(1, "Memcpy");
        QCOMPARE(bench.verdict(), "copy is on stream 1, which has not joined the capture.");
        QVERIFY(!shown<QAbstractButton>(bench.panel, "capture").isEnabled());
        press(bench.panel, "captureFix");
        QVERIFY(bench.verdict().startsWith("Stream 1 is not joined"));
        bench.add(1, "Record");
        bench.add(0, "Wait");
        QCOMPARE(bench.verdict(), "Predicted.");
        press(bench.panel, "makeDefinition");
        QCOMPARE(bench.edges(), QStringList{"set>copy"});
    }

    void aForkAndAJoinArePlacedByClickingAStream() {
        StreamsBench bench("blankStreams");
        bench.add(0, "Memset");
        bench.add(1, "Memcpy");
        const auto addAt = [&](int x, int lane, const QString& button) {
            QTest::mouseClick(&bench.lanes(), Qt::LeftButton, {}, StreamsBench::onLane(x, lane));
            press(bench.panel, button);
        };
        QTest::mouseClick(&bench.lanes(), Qt::LeftButton, {}, bench.lanes().stepRect(0).center());
        press(bench.panel, "recordEvent");
        // Far to the left of the record that it is meant for.
        addAt(20, 1, "waitEvent");
        addAt(bench.lanes().width() - 5, 1, "recordEvent");
        addAt(bench.lanes().width() - 5, 0, "waitEvent");
        keepPicture(bench.panel, "fork-by-hand");
        QCOMPARE(bench.verdict(), "Predicted.");
        press(bench.panel, "makeDefinition");
        QCOMPARE(bench.edges(), QStringList{"set>copy"});
    }

    void whatThePanelObjectsToIsAFindingWithTheSameFix() {
        StreamsBench bench("blankStreams");
        const auto firstFinding = [&] {
            settle(bench.session);
            return bench.session.findings.all().at(0);
        };
        bench.add(0, "Memset");
        bench.add(1, "Memset");
        QCOMPARE(firstFinding().message, "set2 is on stream 1, which has not joined the capture.");
        QTest::keyClick(&bench.lanes(), Qt::Key_Escape);
        ui::revealFinding(bench.session, firstFinding());
        QCOMPARE(shown<QLineEdit>(bench.panel, "stepName").text(), "set2");
        ui::applyFix(bench.session, firstFinding());
        ui::applyFix(bench.session, firstFinding());
        QCOMPARE(bench.verdict(), "Predicted.");
        bench.add(0, "Memset");
        QTest::keyClick(&bench.lanes(), Qt::Key_Left, Qt::ControlModifier);
        QCOMPARE(firstFinding().rule, Rule::Race);
        QCOMPARE(QString::fromStdString(firstFinding().message), bench.verdict());
    }

    void theAttributeMakesAProgrammaticEdge() {
        StreamsBench bench("blankStreams");
        bench.add(0, "Launch");
        pick(bench.panel, "field.function", "produce");
        bench.add(0, "Launch");
        pick(bench.panel, "field.function", "consume");
        enter(bench.panel, "stepName", "early");
        QTest::keyClick(&shown<QAbstractButton>(bench.panel, "programmatic"), Qt::Key_Space);
        press(bench.panel, "makeDefinition");
        QCOMPARE(bench.edges(), QStringList{"kernel~early"});
        press(bench.panel, "makeDefinition");
        QCOMPARE(bench.session.document.graphIndex(), 1U);
    }

    void theModeDecidesAboutABlockingAllocation() {
        StreamsBench bench("blankStreams");
        bench.add(0, "Blocking");
        QCOMPARE(bench.verdict(), "cuMemAlloc is called during a global capture.");
        QTest::keyClick(&bench.lanes(), Qt::Key_Escape);
        pick(bench.panel, "captureMode", "relaxed");
        QCOMPARE(bench.verdict(), "Predicted.");
    }

    void stepsMoveByMouseAndKeysAndComeBackByUndo() {
        StreamsBench bench("exampleStreams");
        const StreamProgram before = bench.program();
        const QPoint target = StreamsBench::onLane(40, 2);
        QTest::mousePress(&bench.lanes(), Qt::LeftButton, {}, bench.lanes().stepRect(2).center());
        QTest::mouseMove(&bench.lanes(), target);
        QTest::mouseRelease(&bench.lanes(), Qt::LeftButton, {}, target);
        QVERIFY((bench.program().steps[0] == StreamStep{2, before.steps[2].call}));
        QTest::keyClick(&bench.lanes(), Qt::Key_Up, Qt::ControlModifier);
        QTest::keyClick(&bench.lanes(), Qt::Key_Right, Qt::ControlModifier);
        QVERIFY((bench.program().steps[1] == StreamStep{1, before.steps[2].call}));
        QTest::keyClick(&bench.lanes(), Qt::Key_Delete);
        QCOMPARE(bench.program().steps.size(), before.steps.size() - 1);
        bench.session.document.undoStack().setIndex(1);
        QVERIFY(bench.program() == before);
        bench.session.document.undoStack().undo();
        QVERIFY(findShown<QAbstractButton>(bench.panel, "exampleStreams") != nullptr);
    }

    // The signals stand in for a GPU process, whose own answer needs the event loop and so comes later.
    void theDriversGraphIsHeldToThePrediction() {
        StreamsBench bench("exampleStreams");
        auto& verdict = shown<QLabel>(bench.panel, "captureVerdict");
        auto& times = *bench.panel.findChild<QLabel*>("captureTimes");
        press(bench.panel, "capture");
        Document answer{.graphs = {predictCapture(bench.program()).graph}};
        emit bench.runner.captured(0, answer);
        QCOMPARE(verdict.text(), "Captured. The driver's graph equals the prediction.");
        answer.graphs[0].edges.pop_back();
        emit bench.runner.captured(0, answer);
        QCOMPARE(verdict.text(), "The driver's graph differs from the prediction.");
        const auto run = std::make_shared<Run>();
        run->totals = {std::chrono::microseconds(150)};
        emit bench.runner.finished(run);
        QCOMPARE(times.text(), "As a graph 150.0 µs");
        bench.session.document.edit("Resize", [](Document& document, Graph&) { ++document.buffers[0].count; });
        QCOMPARE(times.text(), "");
    }
};

HEDDLE_TEST(StreamsPanelTest)
#include "StreamsPanelTest.moc"
