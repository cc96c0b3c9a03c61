#include "tests/support/Suite.h"
#include "tests/ui/panels/profile/ProfileDriver.h"
#include "ui/canvas/Marks.h"
#include "ui/panels/compare/ComparePanel.h"
#include "ui/panels/compare/CompareView.h"

#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QListWidget>
#include <QTemporaryDir>

using namespace heddle;
using namespace heddle::test;

namespace {

/// Writes chains of kernels, one letter each, and shows them in the real window.
struct ChainStage : ProfileDriver {
    QTemporaryDir folder;

    QString written(const QString& name, const QString& text) const {
        QFile file(folder.filePath(name));
        file.open(QIODevice::WriteOnly);
        file.write(text.toUtf8());
        return file.fileName();
    }

    QString dumpOf(const QString& kernels) const {
        QString text = "digraph dot {\nsubgraph cluster_1 {\nlabel=\"graph_1\" graph[style=\"dashed\"];\n";
        for (int node = 0; node < kernels.size(); ++node) {
            text +=
                QString("\"graph_1_node_%1\"[shape=\"octagon\" label=\"%1\n%2\n\"];\n").arg(node).arg(kernels[node]);
        }
        for (int node = 1; node < kernels.size(); ++node) {
            text += QString("\"graph_1_node_%1\" -> \"graph_1_node_%2\";\n").arg(node - 1).arg(node);
        }
        return written(kernels + ".dot", text + "}\n}\n");
    }

    /// Of one launch, in which each kernel takes 10 µs, but the last as long as given.
    QString traceOf(const QString& kernels, int lastMicroseconds) const {
        const QString event = "{'ph':'X','cat':'%1','name':'%2','pid':%3,'tid':7,'ts':%4,'dur':%5,"
                              "'args':{'device':0,'stream':7,'correlation':1}}";
        QStringList events{event.arg("cuda_runtime", "cudaGraphLaunch", "50").arg(1000).arg(5)};
        for (int node = 0; node < kernels.size(); ++node) {
            events << event.arg("kernel", kernels.mid(node, 1), "0")
                          .arg(1010 + 10 * node)
                          .arg(node + 1 == kernels.size() ? lastMicroseconds : 10);
        }
        return written(kernels + ".json", QString("{'traceEvents':[" + events.join(',') + "]}").replace('\'', '"'));
    }

    QString details() {
        const auto& panel = find<ui::ComparePanel>("comparePanel");
        if (!QTest::qWaitFor([&] { return !panel.isBusy(); })) {
            return "still busy";
        }
        QStringList lines;
        for (const QListWidgetItem* item : find<QListWidget>("compareDetails").findItems("", Qt::MatchContains)) {
            lines << item->text();
        }
        return lines.join('\n');
    }

    QString compareWith(const QString& path) {
        showPanel("compare");
        find<ui::ComparePanel>("comparePanel").compareWithFile(path, ui::Before);
        return details();
    }

    void pinFrom(const QString& path) {
        answerDialog([&] { command("Pin a baseline from another file"); },
                     [&](QWidget& dialog) {
                         dynamic_cast<QFileDialog&>(dialog).selectFile(path);
                         dialog.findChild<QLineEdit*>("fileNameEdit")->setText(path);
                         dynamic_cast<QDialog&>(dialog).accept();
                     });
        settle();
    }
};

} // namespace

class CompareProgramsTest : public QObject {
    Q_OBJECT

private slots:
    void twoDumpsAreComparedAndSayWhatTheyLack() {
        ChainStage stage;
        stage.open(stage.dumpOf("abc"));
        const QString details = stage.compareWith(stage.dumpOf("axbc"));
        QVERIFY2(details.startsWith("− kernel old n1\n") && details.contains("Edge types are not known"),
                 qPrintable(details));
        QCOMPARE(stage.text("compareSummary"), "1 added, 3 removed");
        QCOMPARE(stage.text("compareMethod"), "Update method: instantiation");
        QVERIFY(stage.window().findChild<QWidget*>("comparePages")->isHidden());

        // Kernel b is n2 in the old dump, and n1 in the one on show.
        auto& view = stage.find<ui::CompareView>("compareView");
        stage.click(view, view.boxOf(NodeName("n1"), ui::Before).center().toPoint());
        QCOMPARE(stage.text("name"), "b");
        stage.click(view, view.boxOf(NodeName("old n1"), ui::Before).center().toPoint());
        QCOMPARE(stage.text("name"), "b");
    }

    void twoTracesGiveTimesByNodeAndNoUpdateMethod() {
        ChainStage stage;
        stage.open(stage.traceOf("ab", 20));
        QVERIFY(stage.compareWith(stage.traceOf("xab", 50)).startsWith("− kernel old n0\n"));
        QCOMPARE(stage.text("compareMethod"), "Update method: unknown");
        QCOMPARE(stage.row("compareSums", 1), (QStringList{"x → (gone)", "1", "10.0 µs", "0 ns", "−10.0 µs"}));
        stage.clickRow("compareSums", "b");
        QCOMPARE(stage.text("name"), "b");
        stage.setField("compareGrouping", "By node");
        QCOMPARE(stage.row("compareTimes", 0), (QStringList{"b · n1", "50.0 µs", "20.0 µs", "−30.0 µs", "faster"}));
        QCOMPARE(stage.row("compareTimes", 1).back(), "removed");
    }

    void twoProgramsCompareTheirStepsAndNotTheirAddresses() {
        ChainStage stage;
        stage.open(resourcePath("../tests/data/numbers/recapture-each-step.hrec"));
        stage.compareWith(resourcePath("../tests/data/numbers/recapture-each-step-fixed.hrec"));
        QVERIFY2(stage.text("compareStep").contains("slower"), qPrintable(stage.text("compareStep")));
        QCOMPARE(stage.text("compareSummary"), "No differences");
    }

    void totalsAndEstimatesCoverASelectionOrAKernel() {
        ChainStage stage;
        stage.open(stage.traceOf("aaba", 30), stage.dumpOf("aaba"));
        const Topology& topology = stage.session().document.topology();
        stage.session().selection.select({.nodes = {topology.node(0).id}});
        QCOMPARE(stage.text("figure.All 3 a twice as fast"), "saves 25.0 µs");
        stage.session().selection.select({.nodes = {topology.node(1).id, topology.node(2).id, topology.node(3).id}});
        QCOMPARE(stage.text("figure.2 × a"), "40.0 µs");
        QCOMPARE(stage.text("figure.1 × b"), "10.0 µs");
        QCOMPARE(stage.text("figure.All twice as fast"), "saves 25.0 µs");
    }

    void theEdgesThatATraceLacksAreNoDifference() {
        ChainStage stage;
        stage.open(stage.traceOf("abc", 20));
        QVERIFY(stage.compareWith(stage.dumpOf("abc")).contains("trace has no edges"));
        QCOMPARE(stage.text("compareSummary"), "No differences");
    }

    void aPinnedGraphIsTheBaselineOfTheOthers() {
        ChainStage stage;
        stage.show(madeUpServer());
        stage.key(Qt::Key_B, Qt::ControlModifier);
        stage.clickRow("graphList", "101 small");
        stage.command("gemm");
        QCOMPARE(stage.text("figure.On the GPU"), "44.0 µs");
        QCOMPARE(stage.text("figure.In the baseline"), "88.0 µs");
        const NodeId gemm = *stage.session().selection.get().nodes.begin();
        QVERIFY(ui::Marks(stage.session(), stage.window().runner()).changeOf(gemm) == std::chrono::microseconds(-40));
        stage.showPanel("compare");
        stage.details();
        QCOMPARE(stage.find<QComboBox>("compareOld").currentText(), "Baseline");
        QCOMPARE(stage.row("compareSums", 0).back(), "−40.0 µs");

        stage.clickRow("graphList", "101 large");
        QCOMPARE(stage.session().trace.run(), stage.session().trace.baseline());
    }

    void aBaselineFromAnotherFilePairsByKernelAndNotById() {
        ChainStage stage;
        stage.open(stage.traceOf("ab", 20));
        stage.pinFrom(stage.traceOf("xab", 50));
        stage.session().selection.select({.nodes = {stage.session().document.topology().node(1).id}});
        QCOMPARE(stage.text("figure.In the baseline"), "50.0 µs");
        const ui::TraceState& trace = stage.session().trace;
        const RunPointer baseline = trace.baseline();
        QVERIFY(!trace.nodeOfRun(*baseline, 0));
        QVERIFY(trace.nodeOfRun(*baseline, 2) == stage.session().document.topology().node(1).id);

        stage.pinFrom(stage.dumpOf("ab"));
        QVERIFY2(stage.toast().contains("no traced launch"), qPrintable(stage.toast()));
        QCOMPARE(trace.baseline(), baseline);
    }

    void aRecordedNodeHasTheRowsThatItsFileTells() {
        ChainStage stage;
        stage.open(resourcePath("../tests/data/corpus/dumps/pitched.verbose.dot"));
        stage.selectNode("n3");
        QCOMPARE(stage.text("figure.Grid"), "4 × 3 × 2");
        QVERIFY(stage.find<QLineEdit>("name").isReadOnly());
        stage.selectNode("n0");
        QCOMPARE(stage.text("figure.Source"), "device 0x7f7d73e00000");
        QCOMPARE(stage.text("figure.Size"), "16 KiB");

        stage.open(resourcePath("../tests/data/corpus/dumps/pitched.plain.dot"));
        stage.selectNode("n3");
        QCOMPARE(stage.text("figure.Launch size"), "not in this file");
        QVERIFY(stage.window().findChild<QWidget*>("figure.Grid") == nullptr);

        stage.open(resourcePath("../tests/data/faults/free-races-use.hrec"));
        stage.selectNode("n0");
        const QString allocated = stage.text("figure.Buffer");
        stage.selectNode("n1");
        QCOMPARE(stage.text("figure.points to"), allocated);
    }
};

HEDDLE_TEST(CompareProgramsTest)
#include "CompareProgramsTest.moc"
