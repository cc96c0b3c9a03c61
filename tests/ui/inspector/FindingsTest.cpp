#include "tests/ui/inspector/Bench.h"
#include "ui/panels/findings/ApplyFix.h"
#include "ui/panels/findings/FindingsList.h"
#include "ui/panels/findings/FindingsPanel.h"
#include "ui/panels/findings/NodeModel.h"
#include "ui/panels/findings/NodeTable.h"

#include <QAbstractItemModelTester>
#include <QHeaderView>

using namespace heddle;
using namespace heddle::test;

class FindingsTest : public QObject {
    Q_OBJECT

private slots:
    void aClickRevealsAndFixIsOneUndoStep() {
        Sketch sketch;
        const NodeId clear = sketch.add("clear", Memset{at("x")});
        const NodeId use = sketch.add("use", reads("x"));
        ui::Session session;
        ui::FindingsPanel panel(session);
        present(panel, {1200, 200});
        session.reset(sketch.document);
        settle(session);
        auto& list = shown<ui::FindingsList>(panel, "findingsList");
        QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, {100, 20});
        QCOMPARE(session.selection.get().nodes, (std::set{clear, use}));
        QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.buttonRect(0).center());
        settle(session);
        QCOMPARE(session.document.graph().edges, (std::vector{Edge{clear, use}}));
        QVERIFY(!list.isVisible());

        session.document.undoStack().undo();
        settle(session);
        QTest::keyClick(&shown<ui::FindingsList>(panel, "findingsList"), Qt::Key_Home);
        QTest::keyClick(&list, Qt::Key_Return, Qt::ControlModifier);
        QCOMPARE(session.document.graph().edges.size(), 1U);

        session.document.undoStack().undo();
        settle(session);
        QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.buttonRect(0, 1).center());
        QCOMPARE(session.document.graph().edges, (std::vector{Edge{use, clear}}));
    }

    void inAColumnTheButtonsStandUnderTheWords() {
        Sketch sketch;
        sketch.add("clear", Memset{at("x")});
        sketch.add("use", reads("x"));
        ui::Session session;
        ui::FindingsPanel panel(session);
        present(panel, {330, 500});
        session.reset(sketch.document);
        settle(session);
        auto& list = shown<ui::FindingsList>(panel, "findingsList");
        QVERIFY(list.buttonRect(0).top() > 50 && list.buttonRect(0).width() > 150);
        QVERIFY(list.visualRect(list.model()->index(0, 0)).contains(list.buttonRect(0, 1)));
    }

    void aNodeThatAFixMovesOutOfABodyLeavesItsGroup() {
        Sketch sketch;
        const Scope body{sketch.add("child", Child{}), 0};
        const NodeId stays = sketch.add("stays", Empty{}, body);
        const NodeId moves = sketch.add("moves", Alloc{BufferName("tmp")}, body);
        sketch.graph().groups.push_back({"pair", {stays, moves}});
        sketch.findings(Rule::IllegalInBody).at(0).fix.value().apply(sketch.document, sketch.graph());
        QCOMPARE(sketch.graph().groups.at(0).nodes, std::vector{stays});
    }

    void theFilterScrollsToTheNodeOfThatVeryName() {
        Sketch sketch;
        for (int number = 400; number > 0; --number) {
            sketch.add("n" + std::to_string(number % 2 == 0 ? number : 400 - number), Empty{});
        }
        ui::Session session;
        const std::unique_ptr<QWidget> panel(ui::makeNodePanel(session));
        present(*panel, {900, 160});
        session.reset(sketch.document);
        auto& table = shown<ui::NodeTable>(*panel, "nodeTable");
        for (const char* name : {"n37", "n2", "n1"}) {
            table.scrollToBottom();
            enter(*panel, "nodeFilter", name);
            QCOMPARE(table.currentIndex().data().toString(), name);
            shown<QLineEdit>(*panel, "nodeFilter").setText(QString(name) + ' ');
            QVERIFY(table.viewport()->rect().contains(table.visualRect(
                table.model()->match(table.model()->index(0, 1), Qt::DisplayRole, name, 1, Qt::MatchExactly).at(0))));
        }
    }

    void aFixIsNotAppliedTwice() {
        Sketch sketch;
        sketch.add("use", writes("tmp"));
        ui::Session session;
        session.reset(sketch.document);
        settle(session);
        const Finding finding = session.findings.get().at(0);
        ui::applyFix(session, finding);
        ui::applyFix(session, finding);
        QCOMPARE(session.document.graph().nodes.size(), 2U);
    }

    void theNodeTableSortsByTimeAndSharesTheSelection() {
        ui::Session session;
        ui::NodeTable table(session);
        const QAbstractItemModelTester tester(table.model());
        present(table, {1280, 200});
        showOverlappedPair(session);
        const auto cell = [&](int row, int column) { return table.model()->index(row, column); };
        QCOMPARE(cell(1, ui::NodeModel::AfterColumn).data().toString(), "producer (programmatic)");
        session.selection.select({.nodes = {NodeId{1}}});
        QHeaderView& header = *table.horizontalHeader();
        for (int click = 0; click < 2; ++click) {
            QTest::mouseClick(header.viewport(), Qt::LeftButton, {},
                              {header.sectionViewportPosition(ui::NodeModel::TimeColumn) + 40, 8});
        }
        QCOMPARE(cell(0, ui::NodeModel::NameColumn).data().toString(), "consumer");
        QCOMPARE(cell(0, ui::NodeModel::TimeColumn).data().toString(), "121.0 µs");
        QVERIFY(table.selectionModel()->isRowSelected(1));
        QTest::keyClick(&table, Qt::Key_Up);
        QCOMPARE(session.selection.get().nodes, std::set{NodeId{2}});
        QTest::mouseMove(table.viewport(), table.visualRect(cell(1, 1)).center());
        QTRY_COMPARE(session.selection.hovered(), NodeId{1});
        session.document.edit("Remove", [](Document&, Graph& graph) { removeNodes(graph, {NodeId{1}}); });
        QCOMPARE(table.model()->rowCount(), 1);
        QCOMPARE(session.selection.get().nodes, std::set{NodeId{2}});
    }
};

HEDDLE_TEST(FindingsTest)
#include "FindingsTest.moc"
