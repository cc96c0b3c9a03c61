#include "tests/support/Suite.h"
#include "tests/ui/canvas/Samples.h"

#include <QClipboard>
#include <QWheelEvent>

using namespace heddle;
using namespace heddle::test;

class GestureTest : public QObject {
    Q_OBJECT

    QPoint emptySpot() { return {m_driver->canvas().width() / 2, 70}; }
    QString edges() { return edgeList(m_driver->session().document.graph()); }
    int steps() { return m_driver->session().document.undoStack().index(); }
    bool isNear(QPoint a, QPoint b) { return (a - b).manhattanLength() <= 6; }

    std::unique_ptr<WindowDriver> m_driver;

private slots:
    void initTestCase() { m_driver = std::make_unique<WindowDriver>(); }
    void init() { load(*m_driver); }
    void cleanupTestCase() { m_driver.reset(); }

    void nodesWithoutPositionsAreShownButTheDocumentStaysClean() {
        QCOMPARE(m_driver->canvas().scene().cards().size(), 5U);
        QVERIFY(!cardsOverlap(m_driver->canvas().scene()));
        QVERIFY(m_driver->session().document.undoStack().isClean());
        QVERIFY(!m_driver->node("a").position);
    }

    void aDragIsOneUndoStepAndMovesNothingElse() {
        const QRect before = m_driver->cardOf("b");
        const QRect other = m_driver->cardOf("c");
        m_driver->drag(m_driver->canvas(), before.center(), before.center() + QPoint(20, 120));
        QVERIFY(isNear(m_driver->cardOf("b").center(), before.center() + QPoint(20, 120)));
        QCOMPARE(m_driver->cardOf("c"), other);
        QCOMPARE(steps(), 1);
        m_driver->press("undo");
        QCOMPARE(m_driver->cardOf("b"), before);
    }

    void escapeCancelsADrag() {
        const QRect before = m_driver->cardOf("b");
        m_driver->drag(m_driver->canvas(), before.center(), emptySpot(), [&] { m_driver->key(Qt::Key_Escape); });
        QCOMPARE(m_driver->cardOf("b"), before);
        QCOMPARE(steps(), 0);
    }

    void anIllegalEdgeSaysWhyWhileItIsDragged() {
        QString refusal;
        m_driver->drag(m_driver->canvas(), ui::outputPort(m_driver->cardOf("c")).toPoint(),
                       m_driver->cardOf("a").center(), [&] { refusal = m_driver->canvas().feedback().refusal; });
        QVERIFY2(refusal.contains("cycle"), qPrintable(refusal));
        QCOMPARE(edges(), "a>b b>c c>fetch");
    }

    void anEdgeCanBeDrawnBackwardsFromAnInput() {
        m_driver->drag(m_driver->canvas(), ui::inputPort(m_driver->cardOf("b")).toPoint(),
                       m_driver->cardOf("loose").center());
        QCOMPARE(edges(), "a>b b>c c>fetch loose>b");
    }

    void anEdgeDroppedOnNothingOffersANewNode() {
        m_driver->drag(m_driver->canvas(), ui::outputPort(m_driver->cardOf("a")).toPoint(), emptySpot());
        m_driver->chooseFromMenu("Memset");
        QCOMPARE(edges(), "a>b b>c c>fetch a>set");
        QCOMPARE(steps(), 1);
    }

    void doubleClickAddsANodeThere() {
        m_driver->doubleClick(m_driver->canvas(), emptySpot());
        m_driver->chooseFromMenu("Host");
        QVERIFY(isNear(m_driver->cardOf("host").center(), emptySpot()));
    }

    void aNodeDroppedOnAnEdgeIsSplicedIn() {
        m_driver->drag(m_driver->canvas(), m_driver->cardOf("loose").center(), m_driver->middleOfEdge("b", "c"));
        QCOMPARE(edges(), "a>b b>loose loose>c c>fetch");
        m_driver->addNode("set", m_driver->middleOfEdge("a", "b"));
        QCOMPARE(edges(), "a>set set>b b>loose loose>c c>fetch");
        QVERIFY(!cardsOverlap(m_driver->canvas().scene()));
        QCOMPARE(steps(), 2);
    }

    void theRubberBandSelectsAndDeleteRemoves() {
        m_driver->drag(m_driver->canvas(), m_driver->cardOf("b").topLeft() - QPoint(8, 12),
                       m_driver->cardOf("c").center());
        QCOMPARE(selectedNames(m_driver->session()), "b c");
        m_driver->key(Qt::Key_Delete);
        QCOMPARE(m_driver->session().document.graph().nodes.size(), 3U);
        QCOMPARE(edges(), "");
        m_driver->key(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(edges(), "a>b b>c c>fetch");
    }

    void duplicateKeepsInnerEdgesAndCoversNothing() {
        m_driver->selectNode("a");
        m_driver->selectNode("b", Qt::ShiftModifier);
        m_driver->key(Qt::Key_D, Qt::ControlModifier);
        QCOMPARE(edges(), "a>b b>c c>fetch a2>b2");
        QCOMPARE(selectedNames(m_driver->session()), "a2 b2");
        QCOMPARE(m_driver->session().document.get().buffers.size(), 2U);
        QVERIFY(!cardsOverlap(m_driver->canvas().scene()));
    }

    void pastingIntoAnotherDocumentBringsBuffersAndSource() {
        m_driver->selectNode("c");
        m_driver->selectNode("fetch", Qt::ShiftModifier);
        m_driver->key(Qt::Key_X, Qt::ControlModifier);
        QCOMPARE(edges(), "a>b");
        load(*m_driver, Document{.buffers = {{BufferName("x"), ElementType::U8, 3}}});
        m_driver->key(Qt::Key_V, Qt::ControlModifier);
        const Document& document = m_driver->session().document.get();
        QCOMPARE(edges(), "c>fetch");
        QCOMPARE(document.find(BufferName("x"))->count, 3U);
        QCOMPARE(document.find(m_driver->node("fetch").as<Memcpy>()->from.buffer)->count, 256U);
        QVERIFY(document.find(BufferName("out")) != nullptr);
        QVERIFY(document.source == chainSample().source);
    }

    void pastingOtherTextChangesNothing() {
        for (const char* text : {"hello", R"({"heddle": 1, "nodes": [)"}) {
            QGuiApplication::clipboard()->setText(text);
            m_driver->key(Qt::Key_V, Qt::ControlModifier);
            QVERIFY(m_driver->toast().contains("clipboard"));
            QCOMPARE(steps(), 0);
        }
    }

    void alignAndTidyAreUndoable() {
        m_driver->drag(m_driver->canvas(), m_driver->cardOf("b").center(), emptySpot());
        m_driver->selectNode("fetch", Qt::ShiftModifier);
        m_driver->command("align top");
        QCOMPARE(m_driver->cardOf("fetch").top(), m_driver->cardOf("b").top());
        QVERIFY(m_driver->cardOf("fetch").top() != m_driver->cardOf("a").top());
        m_driver->press("tidy");
        QCOMPARE(m_driver->cardOf("fetch").top(), m_driver->cardOf("a").top());
        QCOMPARE(steps(), 3);
    }

    void anEdgeChangesTypeByMenuAndKey() {
        const auto typeOf = [&](std::size_t edge) { return m_driver->session().document.graph().edges[edge].type; };
        m_driver->rightClick(m_driver->middleOfEdge("a", "b"));
        m_driver->chooseFromMenu("Programmatic");
        QCOMPARE(typeOf(0), EdgeType::Programmatic);
        m_driver->key(Qt::Key_E);
        QCOMPARE(typeOf(0), EdgeType::ProgrammaticAtLaunch);
        m_driver->selectEdge("c", "fetch");
        m_driver->key(Qt::Key_2);
        QCOMPARE(typeOf(2), EdgeType::Default);
        m_driver->key(Qt::Key_Delete);
        QCOMPARE(edges(), "a>b b>c");
    }

    void arrowsWalkAlongEdges() {
        m_driver->selectNode("a");
        m_driver->key(Qt::Key_Right);
        m_driver->key(Qt::Key_Right);
        QCOMPARE(selectedNames(m_driver->session()), "c");
        m_driver->key(Qt::Key_Left, Qt::ShiftModifier);
        QVERIFY(m_driver->session().selection.get().edge == EdgeEnds(m_driver->node("b").id, m_driver->node("c").id));
        m_driver->key(Qt::Key_Left);
        QCOMPARE(selectedNames(m_driver->session()), "b");
    }

    void theWheelZoomsAtThePointerAndFitComesBack() {
        ui::Canvas& canvas = m_driver->canvas();
        const QRect before = m_driver->cardOf("c");
        QWheelEvent wheel(before.topLeft(), canvas.mapToGlobal(before.topLeft()), {}, {0, 360}, {}, {},
                          Qt::NoScrollPhase, false);
        QCoreApplication::sendEvent(&canvas, &wheel);
        QVERIFY(isNear(m_driver->cardOf("c").topLeft(), before.topLeft()));
        QVERIFY(m_driver->cardOf("c").width() > before.width() * 3 / 2);
        m_driver->key(Qt::Key_F);
        QCOMPARE(m_driver->cardOf("c"), before);
    }

    void theMiddleButtonAndSpacePan() {
        const QRect before = m_driver->cardOf("a");
        m_driver->drag(m_driver->canvas(), before.center(), before.center() + QPoint(40, 0), {}, Qt::MiddleButton);
        QTest::keyPress(m_driver->window().windowHandle(), Qt::Key_Space);
        m_driver->drag(m_driver->canvas(), before.center(), before.center() + QPoint(0, 40));
        QTest::keyRelease(m_driver->window().windowHandle(), Qt::Key_Space);
        QCOMPARE(m_driver->cardOf("a"), before.translated(40, 40));
        QCOMPARE(steps(), 0);
    }

    void hoveringACardTellsTheSession() {
        ui::Canvas& canvas = m_driver->canvas();
        QTest::mouseMove(m_driver->window().windowHandle(),
                         canvas.mapTo(canvas.window(), m_driver->cardOf("b").center()));
        QVERIFY(m_driver->session().selection.hovered() == m_driver->node("b").id);
    }

    void bodiesAreEnteredAndLeft() {
        const QString branch = m_driver->addNode("branch");
        const NodeId id = m_driver->node(branch).id;
        m_driver->press("fit");
        const QRectF elseBody = ui::bodyBox(m_driver->canvas().scene().find(id)->box, 1);
        m_driver->doubleClick(m_driver->canvas(), m_driver->canvas().view().toWidget(elseBody.center()).toPoint());
        QVERIFY(m_driver->node(m_driver->addNode("set")).scope == Scope(id, 1));
        m_driver->press("breadcrumb.body");
        m_driver->chooseFromMenu("then");
        QVERIFY(m_driver->session().selection.scope() == Scope(id, 0));
        QVERIFY(m_driver->canvas().scene().cards().empty());
        m_driver->key(Qt::Key_Escape);
        QCOMPARE(selectedNames(m_driver->session()), branch);
        m_driver->key(Qt::Key_Return);
        QVERIFY(m_driver->session().selection.scope() == Scope(id, 0));
        m_driver->press("breadcrumb.level0");
        QVERIFY(m_driver->session().selection.scope().isTop());
    }

    void graphsAreClonedRenamedSwitchedAndDeleted() {
        const auto& graphs = m_driver->session().document.get().graphs;
        m_driver->command("clone graph");
        m_driver->answerDialog([&] { m_driver->command("rename graph"); },
                               [](QWidget& dialog) {
                                   QTest::keyClicks(dialog.focusWidget(), "fast");
                                   QTest::keyClick(dialog.focusWidget(), Qt::Key_Return);
                               });
        m_driver->selectNode("a");
        m_driver->key(Qt::Key_Delete);
        QCOMPARE(graphs.at(1).name.text, "fast");
        QCOMPARE(edges(), "b>c c>fetch");
        m_driver->press("breadcrumb.definition");
        m_driver->chooseFromMenu("main");
        QCOMPARE(edges(), "a>b b>c c>fetch");
        m_driver->command("delete graph");
        QCOMPARE(graphs.size(), 1U);
        QCOMPARE(edges(), "b>c c>fetch");
    }
};

HEDDLE_TEST(GestureTest)
#include "GestureTest.moc"
