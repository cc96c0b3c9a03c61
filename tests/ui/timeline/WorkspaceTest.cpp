#include "engine/formats/heddle/DocumentFile.h"
#include "engine/model/Edits.h"
#include "tests/ui/timeline/PanelStage.h"
#include "ui/panels/compare/ComparePanel.h"
#include "ui/panels/compare/CompareView.h"
#include "ui/panels/executables/ExecutablesPanel.h"

#include <QAbstractItemModelTester>
#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QListWidget>
#include <QSignalSpy>
#include <QTemporaryFile>

using namespace heddle;
using namespace heddle::test;
using namespace heddle::ui;

namespace {

Document twoGraphs(const Document& first, const Document& second) {
    Document document = first;
    document.graphs.push_back(second.graphs.front());
    document.graphs.back().name = GraphName("other");
    return document;
}

void clickRow(const QAbstractItemView& view, int row, int x = 100) {
    QCoreApplication::processEvents();
    const QRect box = view.visualRect(view.model()->index(row, 0));
    QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, QPoint(box.left() + x, box.center().y()));
    QCoreApplication::processEvents();
}

struct ExecutablesStage : PanelStage<QWidget, ui::makeExecutablesPanel> {
    using PanelStage::PanelStage;

    void press(const QString& button) const {
        QTest::mouseClick(&find<QPushButton>(button), Qt::LeftButton);
        QCoreApplication::processEvents();
    }
    QTreeView& nodes() const { return find<QTreeView>("executableNodes"); }
    QString difference(int row) const { return nodes().model()->index(row, 1).data().toString(); }
    void typeGrid(const QString& text) const {
        auto& field = find<QLineEdit>("field.grid");
        field.selectAll();
        QTest::keyClicks(&field, text);
        QTest::keyClick(&field, Qt::Key_Return);
        QCoreApplication::processEvents();
    }
};

struct CompareStage : PanelStage<ComparePanel> {
    using PanelStage::PanelStage;

    QString details() const {
        if (!QTest::qWaitFor([&] { return !panel->isBusy(); })) {
            return "still busy";
        }
        QStringList lines;
        for (const QListWidgetItem* item : find<QListWidget>("compareDetails").findItems("", Qt::MatchContains)) {
            lines << item->text();
        }
        return lines.join('\n');
    }
};

} // namespace

class WorkspaceTest : public QObject {
    Q_OBJECT

private slots:
    void executablesAreAddedPickedAndDestroyed() {
        ExecutablesStage stage(sketch("a b", "a>b"));
        QVERIFY(stage.words().contains("No executable graph yet"));
        stage.press("executableAdd");
        stage.press("definitionClone");
        stage.press("executableAdd");
        QCOMPARE(stage.session.document.get().graphs.size(), 2U);
        QCOMPARE(stage.runner.executables().all().size(), 2U);
        const ExecutableId second = stage.runner.executables().currentId();
        clickRow(stage.find<QTreeWidget>("executableList"), 0);
        QVERIFY(stage.runner.executables().currentId() != second &&
                stage.find<QCheckBox>("executableFollows").isChecked());
        stage.press("executableDestroy");
        QCOMPARE(stage.runner.executables().currentId(), second);
        QVERIFY(!stage.find<QCheckBox>("executableFollows").isChecked());
        clickRow(stage.find<QTreeWidget>("definitionList"), 0);
        QCOMPARE(stage.session.document.graphIndex(), 0U);
    }

    void u11AnOverrideChangesOneExecutableOnly() {
        ExecutablesStage stage(sketch("a b fetch:memcpy", "a>b b>fetch"));
        const Document before = stage.session.document.get();
        stage.press("executableAdd");
        stage.press("executableAdd");
        const QAbstractItemModelTester tester(stage.nodes().model());
        clickRow(stage.nodes(), 1);
        QCOMPARE(stage.session.selection.get().nodes, std::set{stage.id("b")});
        stage.typeGrid("8");
        QCOMPARE(std::get<Kernel>(stage.runner.executables().all()[1].overrides.at(NodeName("b"))).grid.x, 8U);
        QVERIFY(stage.runner.executables().all()[0].overrides.empty());
        QVERIFY(stage.session.document.get().graphs == before.graphs);
        QCOMPARE(stage.difference(1), "overridden: grid 1 → 8");
        stage.picture("executables");
        stage.panel->resize(1280, 200);
        stage.picture("executables-low");
        stage.press("executableRevert");
        QVERIFY(stage.runner.executables().all()[1].overrides.empty() && stage.difference(1).isEmpty());
    }

    void u12OnlyKernelsCopiesAndSetsCanBeDisabled() {
        constexpr int checkBoxX = 16;
        ExecutablesStage stage(sketch("a join:empty", "a>join"));
        const QSignalSpy problems(&stage.session.messages, &Messages::problem);
        stage.press("executableAdd");
        clickRow(stage.nodes(), 0, checkBoxX);
        QCOMPARE(stage.difference(0), "disabled");
        clickRow(stage.nodes(), 1, checkBoxX);
        QCOMPARE(stage.runner.executables().all()[0].disabled, std::set{NodeName("a")});
        QCOMPARE(problems.size(), 1);
        clickRow(stage.nodes(), 0, checkBoxX);
        QVERIFY(stage.runner.executables().all()[0].disabled.empty());
    }

    void aNodeThatTheGraphDisablesIsNotShownAsEnabled() {
        Document document = sketch("a");
        document.graphs.front().nodes.front().edit().isDisabled = true;
        ExecutablesStage stage(document);
        const QSignalSpy problems(&stage.session.messages, &Messages::problem);
        stage.press("executableAdd");
        clickRow(stage.nodes(), 0, 16);
        QCOMPARE(stage.nodes().model()->index(0, 0).data(Qt::CheckStateRole).toInt(), Qt::Unchecked);
        QCOMPARE(stage.difference(0), "disabled in the graph");
        QCOMPARE(problems.size(), 1);
    }

    void u5AnExecutableThatStopsFollowingKeepsItsVersion() {
        ExecutablesStage stage(sketch("a"));
        stage.press("executableAdd");
        QTest::keyClick(&stage.find<QCheckBox>("executableFollows"), Qt::Key_Space);
        stage.session.document.edit("Grid", [&](Document&, Graph& graph) {
            std::get<Kernel>(editNode(graph, stage.id("a")).operation).grid.x = 4;
        });
        QTRY_COMPARE(stage.difference(0), "older version: grid 4 → 1");
        QVERIFY(stage.words().contains("Update method: node update"));
        stage.press("executableUpdate");
        QVERIFY(stage.difference(0).isEmpty() && stage.words().contains("Update method: none"));
    }

    void u2UpdatingFromAnotherGraphShowsItsUpdateMethodFirst() {
        ExecutablesStage stage(twoGraphs(sketch("a"), sketch("a b", "a>b")));
        stage.press("executableAdd");
        QTest::keyClick(&stage.find<QComboBox>("executableSource"), Qt::Key_Down);
        QVERIFY(stage.words().contains("Update method: instantiation"));
        stage.press("executableUpdate");
        QCOMPARE(stage.runner.executables().all()[0].graph().nodes.size(), 2U);
        QVERIFY(!stage.runner.executables().all()[0].followsEditor);
    }

    void compareFollowsEditsSinceTheBaseline() {
        CompareStage stage(pipelineRecording());
        QVERIFY(stage.details().startsWith("~ edge produce → consume: type default → programmatic"));
        QVERIFY(stage.words().contains("Update method: instantiation"));
        stage.session.document.edit("Edit", [&](Document&, Graph& graph) {
            removeNodes(graph, {stage.id("reduce")});
            addEdge(graph, {stage.id("consume"), addNode(graph, {.name = NodeName("report"), .operation = Host{}})});
            std::get<Kernel>(editNode(graph, stage.id("produce")).operation).grid.x = 4;
        });
        QVERIFY2(stage.details().startsWith("− kernel reduce\n~ kernel produce: grid 1 → 4\n+ host report"),
                 qPrintable(stage.details()));
        stage.picture("compare");
        auto& view = stage.find<CompareView>("compareView");
        QTest::mouseClick(&view, Qt::LeftButton, {}, view.boxOf(NodeName("consume"), After).center().toPoint());
        QCOMPARE(stage.session.selection.get().nodes, std::set{stage.id("consume")});
        clickRow(stage.find<QListWidget>("compareDetails"), 1);
        QCOMPARE(stage.session.selection.get().nodes, std::set{stage.id("produce")});
        stage.panel->resize(1280, 200);
        stage.picture("compare-low");
    }

    void compareExplainsAnotherDependencyOrder() {
        const CompareStage stage(
            twoGraphs(sketch("a b:memset join", "a>join b>join"), sketch("a b:memset join", "b>join a>join")));
        QVERIFY(stage.details().contains("Same nodes and edges, different dependency order"));
        QTest::keyClick(&stage.find<QComboBox>("compareOld"), Qt::Key_Down);
        QVERIFY(stage.details().contains("needs no change") && stage.words().contains("No differences"));
    }

    void compareReadsAnotherFileOrSaysWhyNot() {
        CompareStage stage(sketch("a b", "a>b"));
        const QSignalSpy problems(&stage.session.messages, &Messages::problem);
        QTemporaryFile file;
        QVERIFY(file.open() && file.write(writeDocument(sketch("a")).c_str()) > 0 && file.flush());
        stage.panel->compareWithFile(file.fileName(), Before);
        QVERIFY(stage.details().startsWith("+ kernel b"));
        stage.panel->compareWithFile(file.fileName() + ".absent", Before);
        QVERIFY(stage.details().startsWith("+ kernel b"));
        QCOMPARE(problems.size(), 1);
    }
};

HEDDLE_TEST(WorkspaceTest)
#include "WorkspaceTest.moc"
