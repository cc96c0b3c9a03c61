#include "engine/formats/hrec/RunCollector.h"
#include "engine/model/Edits.h"
#include "engine/model/Formulas.h"
#include "tests/support/Suite.h"
#include "tests/ui/canvas/Samples.h"
#include "ui/canvas/Wording.h"
#include "ui/panels/findings/FindingsList.h"

#include <QInputDialog>

using namespace heddle;
using namespace heddle::test;
using namespace std::chrono_literals;

class HabitTest : public QObject {
    Q_OBJECT

    ui::Session& session() { return m_driver->session(); }
    const Graph& graph() { return session().document.graph(); }
    QPoint emptySpot() { return {m_driver->canvas().width() / 2, 70}; }
    QPoint commentSpot() {
        return onCanvas(*m_driver, m_driver->canvas().scene().annotations().comments().at(0).box.center());
    }
    QString summaryOf(const QString& name) { return ui::cardSummary(m_driver->node(name), session()); }

    std::unique_ptr<WindowDriver> m_driver;

private slots:
    void initTestCase() { m_driver = std::make_unique<WindowDriver>(); }
    void init() {
        load(*m_driver);
        m_driver->canvas().setFocus();
    }
    void cleanupTestCase() { m_driver.reset(); }

    void theAddMenuFindsKindsAndFunctions() {
        session().document.setFacts({.sourceHash = session().document.get().codeHash(),
                                     .kernels = {{.name = FunctionName("step")},
                                                 {.name = FunctionName("scale")},
                                                 {.name = FunctionName("gemm"), .isCall = true}}});
        m_driver->key(Qt::Key_Tab);
        m_driver->type("ste\n");
        QCOMPARE(m_driver->node("step").as<Kernel>()->function.text, "step");
        m_driver->doubleClick(m_driver->canvas(), emptySpot());
        m_driver->type("gemx");
        m_driver->key(Qt::Key_Backspace);
        m_driver->key(Qt::Key_Return);
        QCOMPARE(m_driver->node("gemm").as<Call>()->function.text, "gemm");
        m_driver->key(Qt::Key_Tab);
        m_driver->type("mem");
        m_driver->key(Qt::Key_Down);
        m_driver->key(Qt::Key_Return);
        QCOMPARE(selectedNames(session()), "set");
    }

    void f2RenamesInPlace() {
        m_driver->selectNode("b");
        m_driver->key(Qt::Key_F2);
        m_driver->type("dropped");
        m_driver->key(Qt::Key_Escape);
        m_driver->key(Qt::Key_F2);
        m_driver->type("a\n");
        QCOMPARE(m_driver->toast(), "Another node is already called a.");
        m_driver->key(Qt::Key_F2);
        m_driver->type("middle\n");
        QCOMPARE(edgeList(graph()), "a>middle middle>c c>fetch");
        QCOMPARE(session().document.undoStack().index(), 1);
    }

    void aCommentIsAddedEditedMovedAndDeleted() {
        m_driver->rightClick(emptySpot());
        m_driver->chooseFromMenu("Add a comment");
        m_driver->type("<b>slow\n");
        m_driver->doubleClick(m_driver->canvas(), commentSpot());
        m_driver->type(" here\n");
        QCOMPARE(graph().comments.at(0).text, "<b>slow here");
        const QPoint before = commentSpot();
        m_driver->drag(m_driver->canvas(), before + QPoint(20, 0), before + QPoint(-80, 20));
        QVERIFY((commentSpot() - before - QPoint(-100, 20)).manhattanLength() <= 6);
        m_driver->key(Qt::Key_Delete);
        QVERIFY(graph().comments.empty());
        QCOMPARE(session().document.undoStack().index(), 4);
    }

    void aSelectionMovesIntoAChildGraphUnlessThatMakesACycle() {
        m_driver->selectNode("a");
        m_driver->selectNode("c", Qt::ShiftModifier);
        m_driver->command("Move into a child graph");
        QVERIFY2(m_driver->toast().contains("cycle: b "), qPrintable(m_driver->toast()));
        m_driver->selectNode("b");
        m_driver->selectNode("c", Qt::ShiftModifier);
        m_driver->command("Move into a child graph");
        QCOMPARE(edgeList(graph()), "a>child b>c child>fetch");
        QVERIFY(m_driver->node("c").scope.parent == m_driver->node("child").id);
        QVERIFY(!cardsOverlap(m_driver->canvas().scene()));
    }

    void cardsShowOffsets() {
        session().document.edit("Offsets", [&](Document& document, Graph& edited) {
            document.constants = {{"N", "8"}};
            const ConstantValues values = formulaValues(document);
            setFormula(editNode(edited, m_driver->node("a").id).operation, "args/0/offset", "2 * N", values);
            setFormula(editNode(edited, m_driver->node("fetch").id).operation, "from/offset", "128", values);
        });
        QCOMPARE(summaryOf("a"), "step · x+2*N · 1 × 1");
        QCOMPARE(summaryOf("fetch"), "x+128 → out · 512 B");
    }

    void aCallShowsWhatItLaunchedAndTheTimelineLeadsToIt() {
        Document document;
        addNode(document.graphs.front(),
                {.name = NodeName("product"), .operation = Call{{.function = FunctionName("gemm")}}});
        load(*m_driver, document);
        QCOMPARE(summaryOf("product"), "gemm()");
        RunCollector collector;
        collector.add(DeviceInfo{.name = "Test GPU", .capability = 90});
        collector.add(RunStarted{.version = 1,
                                 .document = writeDocument(document),
                                 .captured = {{.call = NodeName("product"), .symbol = "tiles"},
                                              {.call = NodeName("product"), .symbol = "reduce", .after = {{0}}}}});
        collector.add(TracedLaunch{{{.node = 1, .start = 0us, .end = 80us}, {.node = 2, .start = 80us, .end = 100us}}});
        collector.add(TimedLaunches{{100us}});
        session().trace.showRun(collector.add(RunEnded{}), true);
        m_driver->settle();
        QCOMPARE(summaryOf("product"), "gemm() · 2 nodes");
        QVERIFY(m_driver->canvas().marks().toolTipOf(m_driver->node("product")).contains("reduce · 20"));
        m_driver->showPanel("timeline");
        QWidget& timeline = m_driver->widget("timelineView");
        for (int y = 30; y < timeline.height() && session().selection.get().nodes.empty(); y += 12) {
            m_driver->click(timeline, {timeline.width() / 2, y});
        }
        QCOMPARE(selectedNames(session()), "product");
    }

    void aFindingIsDismissedWithAReasonAndRestored() {
        load(*m_driver, readDocument(R"({"heddle": 1,
            "buffers": [{"id": "x", "type": "f32", "count": 256, "memory": "device"},
                        {"id": "out", "type": "f32", "count": 256, "memory": "pinned"}],
            "nodes": [{"id": "one", "kind": "memcpy", "from": "x", "to": "out"},
                      {"id": "two", "kind": "memcpy", "from": "x", "to": "out"}]})",
                                     "race"));
        m_driver->showPanel("findings");
        auto& list = dynamic_cast<ui::FindingsList&>(m_driver->widget("findingsList"));
        std::size_t last = 0;
        while (!list.buttonRect(0, last + 1).isEmpty()) {
            ++last;
        }
        m_driver->answerDialog([&] { m_driver->click(*list.viewport(), list.buttonRect(0, last).center()); },
                               [](QWidget& dialog) {
                                   dynamic_cast<QInputDialog&>(dialog).setTextValue("Both write the same bytes.");
                                   dynamic_cast<QInputDialog&>(dialog).accept();
                               });
        m_driver->settle();
        QCOMPARE(session().findings.get().at(0).dismissal.value_or(""), "Both write the same bytes.");
        m_driver->click(*list.viewport(), list.buttonRect(0).center());
        m_driver->settle();
        QVERIFY(session().findings.get().at(0).severity == Severity::Error);
    }
};

HEDDLE_TEST(HabitTest)
#include "HabitTest.moc"
