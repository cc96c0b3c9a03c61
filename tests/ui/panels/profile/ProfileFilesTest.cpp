#include "tests/support/Suite.h"
#include "tests/ui/panels/profile/ProfileDriver.h"
#include "ui/panels/findings/FindingsList.h"
#include "ui/panels/findings/NodeModel.h"
#include "ui/timeline/TimelineView.h"

#include <QDir>
#include <QDropEvent>
#include <QFileDialog>
#include <QLineEdit>
#include <QMimeData>
#include <QTemporaryDir>

using namespace heddle;
using namespace heddle::test;

namespace {

QString written(const QTemporaryDir& folder, const QString& name, const QString& text) {
    QFile file(folder.filePath(name));
    file.open(QIODevice::WriteOnly);
    file.write(text.toUtf8());
    return file.fileName();
}

QString pairDump() {
    const QString node = "\"graph_1_node_%1\"[style=\"bold\" shape=\"octagon\" label=\"%1\n%2\n\"];\n";
    return "digraph dot {\nsubgraph cluster_1 {\nlabel=\"graph_1\" graph[style=\"dashed\"];\n" +
           node.arg("0", "first") + node.arg("1", "second") + "\"graph_1_node_0\" -> \"graph_1_node_1\";\n}\n}\n";
}

/// A launch each millisecond: "first" takes 10 µs, and then "second" takes as long as given.
QString pairTrace(int launches, int microseconds = 20) {
    const QString event = "{'ph':'X','cat':'%1','name':'%2','pid':%3,'tid':7,'ts':%4,'dur':%5,"
                          "'args':{'device':0,'stream':7,'correlation':%6}}";
    QStringList events;
    for (int launch = 1; launch <= launches; ++launch) {
        events << event.arg("cuda_runtime", "cudaGraphLaunch", "50").arg(launch * 1000).arg(5).arg(launch)
               << event.arg("kernel", "first", "0").arg(launch * 1000 + 10).arg(10).arg(launch)
               << event.arg("kernel", "second", "0").arg(launch * 1000 + 20).arg(microseconds).arg(launch);
    }
    return QString("{'traceEvents':[\n" + events.join(",\n") + "]}").replace('\'', '"');
}

void dropOn(ProfileDriver& driver, const QStringList& paths) {
    QMimeData data;
    QList<QUrl> urls;
    std::ranges::transform(paths, std::back_inserter(urls), QUrl::fromLocalFile);
    data.setUrls(urls);
    QDragEnterEvent enter({400, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent drop({400, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(driver.window().windowHandle(), &enter);
    QApplication::sendEvent(driver.window().windowHandle(), &drop);
    QApplication::processEvents();
    driver.settle();
}

} // namespace

class ProfileFilesTest : public QObject {
    Q_OBJECT

private slots:
    void aDumpSaysWhatItCannotTellAndTakesATrace() {
        const QTemporaryDir folder;
        const QString trace = written(folder, "pair.json", pairTrace(3));
        ProfileDriver driver;
        driver.openFile(written(folder, "pair.dot", pairDump()));
        QCOMPARE(driver.tabs(), (QStringList{"analysis", "findings", "nodes", "compare", "calls"}));
        QCOMPARE(driver.text("overview.basis"), "A dump has no times");
        driver.press("status.about");
        QCOMPARE(driver.row("analysis.table", 0).front(), "Cannot tell");
        driver.answerDialog([&] { driver.press("overview.join"); },
                            [&](QWidget& dialog) {
                                dynamic_cast<QFileDialog&>(dialog).selectFile(trace);
                                dialog.findChild<QLineEdit*>("fileNameEdit")->setText(trace);
                                dynamic_cast<QDialog&>(dialog).accept();
                            });
        QCOMPARE(driver.text("fileName"), "pair.dot + pair.json");
        QCOMPARE(driver.text("status.source"), "All 6 records matched to a node");
        QCOMPARE(driver.text("runTotal"), "30.0 µs");
    }

    void twoDroppedFilesAreJoinedAndAWrongPairChangesNothing() {
        const QTemporaryDir folder;
        const QString dump = written(folder, "pair.dot", pairDump());
        const QString trace = written(folder, "pair.json", pairTrace(3));
        ProfileDriver driver;
        dropOn(driver, {trace, dump});
        QCOMPARE(driver.text("profileSource"), "Dump and trace");
        const TracePointer joined = driver.session().trace.get();
        dropOn(driver, {dump, dump});
        QVERIFY2(driver.toast().contains("pair.dot"), qPrintable(driver.toast()));
        dropOn(driver, {dump, trace, trace});
        QVERIFY2(driver.toast().contains("a dump has no times"), qPrintable(driver.toast()));
        QCOMPARE(driver.session().trace.get(), joined);
    }

    void aTraceAloneOffersNothingThatNeedsEdges() {
        const QTemporaryDir folder;
        ProfileDriver driver;
        driver.open(written(folder, "pair.json", pairTrace(3)));
        driver.command("second");
        QCOMPARE(driver.text("figure.On the GPU"), "20.0 µs");
        for (const char* figure : {"figure.Slack", "figure.Twice as fast", "figure.On the critical path"}) {
            QVERIFY2(driver.window().findChild<QWidget*>(figure) == nullptr, figure);
        }
        driver.showPanel("nodes");
        QVERIFY(driver.find<QTableView>("nodeTable").isColumnHidden(ui::NodeModel::SlackColumn));
    }

    void aCutTraceOpensWithItsWarning() {
        const QTemporaryDir folder;
        ProfileDriver driver;
        driver.open(written(folder, "cut.json", pairTrace(3).chopped(40)));
        QCOMPARE(driver.toast(), QString::fromStdString(driver.session().trace.get()->warnings.at(0)));
        QVERIFY(driver.text("status.about").contains("warning"));
        driver.press("toast.show");
        QCOMPARE(driver.row("analysis.table", 0).front(), "Warning");
    }

    void aGrowingFileKeepsTheSelectionTheLaunchAndTheZoom() {
        const QTemporaryDir folder;
        ProfileDriver driver;
        driver.open(written(folder, "pair.json", pairTrace(3)));
        driver.command("second");
        driver.session().trace.selectLaunch(1);
        driver.showPanel("program");
        auto& view = driver.find<ui::TimelineView>("programView");
        view.setFocus();
        driver.key(Qt::Key_W);
        const Nanoseconds right = view.scale().timeAt(view.scale().right());

        written(folder, "pair.json", pairTrace(9));
        driver.session().files.reread();
        QCOMPARE(driver.text("status.counts"), "1 graph · 9 launches ·");
        QCOMPARE(driver.text("name"), "second");
        QVERIFY(driver.session().trace.launch() == 1);
        QCOMPARE(view.timeline().tracks.at(0)->extents.size(), 9);
        QVERIFY(view.scale().timeAt(view.scale().right()) == right);
    }

    void theStartPageOffersTheRecordedEncoder() {
        ProfileDriver driver({1280, 1000});
        driver.press("start.pytorch-encoder.hrec");
        QVERIFY(driver.text("status.source").startsWith("All "));
        QCOMPARE(driver.session().document.graph().nodes.size(), 120);
        QCOMPARE(driver.tabs(), (QStringList{"timeline", "program", "analysis", "code", "findings", "nodes", "compare",
                                             "memory", "lifetimes", "calls"}));
    }

    void everyRecordedFaultLeadsToAMomentInView() {
        QFileInfoList files = QDir(resourcePath("../tests/data/faults")).entryInfoList({"*.hrec"});
        files.removeIf([](const QFileInfo& file) { return file.baseName() == "clean"; });
        QCOMPARE(files.size(), 12);
        ProfileDriver driver;
        for (const QFileInfo& file : files) {
            driver.open(file.filePath());
            const Finding finding = driver.session().findings.all().at(0);
            QCOMPARE(driver.widget("finding").accessibleName(), QString::fromStdString(finding.message));
            driver.press("showMoment");
            const ui::TimeScale& scale = driver.find<ui::TimelineView>("programView").scale();
            const double x = scale.xOf(driver.session().trace.moment().value());
            QVERIFY2(scale.left() <= x && x <= scale.right(), qPrintable(file.baseName()));
            QVERIFY2(finding.nodes.empty() || driver.session().selection.get() != ui::Selection{},
                     qPrintable(file.baseName()));
            for (const QString& tab : driver.tabs()) {
                driver.showPanel(tab);
                driver.settle();
            }
        }
    }

    void aRecordingHasAMemoryPlanAndOccupancy() {
        ProfileDriver driver;
        driver.open(resourcePath("../tests/data/faults/free-races-use.hrec"));
        driver.showPanel("memory");
        for (QTabBar* bar : driver.window().findChildren<QTabBar*>()) {
            for (int tab = 0; tab < bar->count(); ++tab) {
                if (bar->tabText(tab) == "Plan") {
                    bar->setCurrentIndex(tab);
                }
            }
        }
        QTRY_COMPARE(driver.text("predictedPeak"), "1 MiB");
        driver.selectNode("n1");
        QVERIFY(driver.find<QWidget>("occupancy").findChild<QLabel*>()->text().contains("H100"));
        // So small a block is held back only by Hopper's limit of 32 blocks for each multiprocessor.
        QCOMPARE(driver.text("figure.Blocks per multiprocessor"), "32");
    }

    void aFindingLeadsToItsGraphNodeAndMoment() {
        Trace trace = madeUpServer();
        trace.graphs[3].nodes[1].waits = false;
        ProfileDriver driver;
        driver.show(std::move(trace));
        QCOMPARE(driver.session().findings.all().front().rule, Rule::PdlWithoutWait);
        QCOMPARE(std::ranges::count(driver.session().findings.get(), Rule::PdlWithoutWait, &Finding::rule), 0);
        driver.press("showNode");
        QCOMPARE(driver.graphName(), "102 small");
        QCOMPARE(driver.session().findings.get().size(), 1);
        QVERIFY(driver.session().selection.get().edge == (EdgeEnds{{1}, {2}}));

        driver.clickRow("graphList", "101 large");
        driver.showPanel("findings");
        auto& list = driver.find<ui::FindingsList>("findingsList");
        driver.click(*list.viewport(), list.buttonRect(0).center());
        QCOMPARE(driver.graphName(), "102 small");
        QCOMPARE(driver.currentTab(), "program");
        QVERIFY(driver.session().trace.moment() == driver.session().findings.all().front().moments.at(0).time);
    }
};

HEDDLE_TEST(ProfileFilesTest)
#include "ProfileFilesTest.moc"
