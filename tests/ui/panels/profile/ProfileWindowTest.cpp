#include "tests/support/Suite.h"
#include "tests/ui/panels/profile/ProfileDriver.h"
#include "ui/panels/findings/NodeModel.h"
#include "ui/timeline/TimelineView.h"

#include <QTreeWidget>

using namespace heddle;
using namespace heddle::test;

class ProfileWindowTest : public QObject {
    Q_OBJECT

private slots:
    void graphsAreListedByProcessAndShapeWithTheirTimes() {
        ProfileDriver driver;
        driver.show(madeUpServer());
        const auto& list = driver.find<QTreeWidget>("graphList");
        QCOMPARE(list.topLevelItemCount(), 2);
        QCOMPARE(list.topLevelItem(1)->text(0), "Process 102");
        const QTreeWidgetItem* group = list.topLevelItem(1)->child(0);
        QCOMPARE(group->text(0), "2 graphs, same topology");
        const auto lines = [](const QTreeWidgetItem* item) {
            return item->data(0, Qt::AccessibleDescriptionRole).toString();
        };
        QCOMPARE(lines(group), "4 nodes · 20 launches");
        QCOMPARE(lines(group->child(1)), "10 launches, median 120.0 · p99 120.0 µs");
        QCOMPARE(lines(list.topLevelItem(1)->child(1)), "1 node · never launched");
        QCOMPARE(driver.graphName(), "101 large");
        QCOMPARE(driver.text("status.counts"), "2 processes · 6 graphs · 40 launches ·");
        QCOMPARE(driver.text("status.source"), "All 160 records matched to a node · 40 outside graphs");
        QCOMPARE(driver.text("profileSource"), "Recording · Made-up GPU");

        driver.clickRow("graphList", "102 small");
        QCOMPARE(driver.graphName(), "102 small");
        QCOMPARE(driver.text("runTotal"), "60.0 µs");
        driver.clickRow("graphList", "102 idle");
        QVERIFY(!driver.session().trace.run());
        QCOMPARE(driver.text("overview.basis"), "No launch of it was traced");
    }

    void theOverviewCountsOverlapOnceAndLeadsToTheNodes() {
        ProfileDriver driver;
        driver.show(madeUpServer());
        QCOMPARE(driver.widget("share.gemm").accessibleName(), "gemm: 80.0 µs");
        QCOMPARE(driver.widget("share.gaps between nodes").accessibleName(), "gaps between nodes: 4.0 µs");
        driver.press("share.gemm");
        QCOMPARE(driver.text("name"), "gemm");
        QCOMPARE(driver.text("figure.On the GPU"), "88.0 µs");
        QCOMPARE(driver.text("figure.Non-overlapped time"), "80.0 µs");
        QCOMPARE(driver.text("figure.Grid"), "4,096");
        QCOMPARE(driver.text("figure.Registers"), "168");
        QCOMPARE(driver.text("figure.1 · 4 B"), "42");
        QCOMPARE(driver.text("wholeName").remove(QChar(0x200b)),
                 "void serve::gemm<float, serve::Tile<128, 256>>(float*, int)");
    }

    void whatIfSavesTimeOnlyOnTheCriticalPath() {
        ProfileDriver driver;
        driver.show(madeUpServer());
        driver.command("store");
        QCOMPARE(driver.text("figure.Twice as fast"), "saves 8.0 µs");
        QCOMPARE(driver.text("figure.Slack"), "none");
        driver.command("scale");
        QCOMPARE(driver.text("figure.Twice as fast"), "saves nothing");
        QCOMPARE(driver.text("figure.Slack"), "56.0 µs");
        driver.session().selection.select({.edge = EdgeEnds{{2}, {4}}});
        QCOMPARE(driver.text("figure.This edge gone"), "saves 20.0 µs");
    }

    void aProfileCannotBeEditedAndADocumentGetsItsToolsBack() {
        ProfileDriver driver;
        const QStringList designing = (driver.press("start.new"), driver.tabs());
        driver.showPanel("source");
        driver.show(madeUpServer());
        QVERIFY(!driver.tabs().contains("source"));
        QCOMPARE(driver.currentTab(), "timeline");
        driver.command("gemm");
        driver.key(Qt::Key_Delete);
        QCOMPARE(driver.session().document.graph().nodes.size(), 4);
        QVERIFY(!driver.session().document.edit("Empty it", [](Document&, Graph& graph) { graph = {}; }));
        QVERIFY(driver.toast().contains("cannot be edited"));
        driver.key(Qt::Key_2, Qt::ControlModifier);
        QCOMPARE(driver.currentTab(), "program");

        driver.key(Qt::Key_N, Qt::ControlModifier);
        QCOMPARE(driver.tabs(), designing);
        QCOMPARE(driver.currentTab(), "timeline");
        QVERIFY(driver.widget("run").isEnabled());
        driver.addNode("empty");
        QCOMPARE(driver.session().document.graph().nodes.size(), 1);
    }

    void everyTabFitsASmallWindow() {
        ProfileDriver driver({1280, 720});
        driver.open(resourcePath("examples/pdl-overlap.heddle"));
        const QTabBar& tabs = *driver.tabOf("timeline").first;
        QCOMPARE(driver.window().size(), QSize(1280, 720));
        QVERIFY(tabs.width() >= tabs.sizeHint().width());
        for (const char* name : {"runTotal", "runDifference"}) {
            QVERIFY2(driver.widget(name).width() >= driver.widget(name).sizeHint().width(), name);
        }
    }

    void theSlowestLaunchIsOneClickAway() {
        ProfileDriver driver;
        driver.show(madeUpServer());
        driver.clickRow("graphList", "101 small");
        QCOMPARE(driver.text("slowestLaunch"), "Slowest: launch 4, 90.0 µs");
        driver.press("slowestLaunch");
        const auto& timeline = driver.find<ui::TimelineView>("timelineView");
        QCOMPARE(timeline.accessibleDescription(), "Launch 4 of 10 · 90.0 µs from first start to last end");
        QCOMPARE(timeline.drawList().blocks.front().label, "load");
        driver.click(driver.widget("launchStrip"), {ui::TimelineView::corner().width() + 3, 20});
        driver.key(Qt::Key_Right);
        QCOMPARE(driver.text("timelineLaunch"), "Launch 2");
    }

    void analysesLeadToTheirNodesAndMoments() {
        ProfileDriver driver;
        driver.show(madeUpServer());
        driver.showPanel("analysis");
        QCOMPARE(driver.row("analysis.table", 0),
                 (QStringList{"gemm", "10", "88.0 µs", "88.0 µs", "880.0 µs", "800.0 µs", "600.0 µs", "66.7%"}));
        driver.clickRow("analysis.pages", "PDL edges");
        QCOMPARE(driver.row("analysis.table", 0), (QStringList{"load · n0", "gemm · n1", "8.0 µs", "80.0 µs"}));
        driver.clickRow("analysis.table", "load");
        QVERIFY(driver.session().selection.get().edge == (EdgeEnds{{1}, {2}}));

        driver.clickRow("analysis.pages", "Idle time");
        driver.clickRow("analysis.table", "schedule");
        QCOMPARE(driver.currentTab(), "program");
        using namespace std::chrono_literals;
        QVERIFY(driver.session().trace.moment() > 6ms && driver.session().trace.moment() < 11ms);
    }

    void tracedAndUntracedTimesAreToldApart() {
        ProfileDriver driver;
        driver.open(resourcePath("examples/bisection.hrec"));
        QCOMPARE(driver.text("figure.One launch"), "298.8 µs");
        QVERIFY(driver.text("figure.With tracing").startsWith("469."));
        QVERIFY(driver.find<QWidget>("measured").findChild<QLabel*>()->text().endsWith(" UNTRACED"));
        driver.selectNode("loop");
        QVERIFY(driver.find<QWidget>("measured").findChild<QLabel*>()->text().endsWith(" TRACED"));
    }

    void theWindowSaysWhyALargerBatchIsSlower() {
        ProfileDriver driver;
        driver.open(resourcePath("../tests/data/numbers/decode.hrec"));
        driver.showPanel("compare");
        driver.setField("compareOld", "graph 3");
        QTRY_COMPARE(driver.row("compareSums", 0).mid(0, 2), (QStringList{"copy", "67"}));
        driver.showPanel("analysis");
        driver.clickRow("analysis.pages", "Step");
        QCOMPARE(driver.row("analysis.table", 0).front(), "nodes of graphs");
    }

    void aDesignedRunIsAnalysedLikeAProgram() {
        ProfileDriver driver;
        driver.open(resourcePath("examples/pdl-overlap.hrec"));
        driver.showPanel("analysis");
        QCOMPARE(driver.row("analysis.table", 0).mid(0, 2), (QStringList{"produce", "50"}));
        driver.clickRow("analysis.table", "reduce");
        const auto idOf = [&](const char* name) { return driver.session().document.graph().find(NodeName(name))->id; };
        QVERIFY(driver.session().selection.get().nodes == std::set{idOf("reduce")});
        driver.clickRow("analysis.pages", "PDL edges");
        driver.clickRow("analysis.table", "produce");
        QVERIFY(driver.session().selection.get().edge == (EdgeEnds{idOf("produce"), idOf("consume")}));
        driver.clickRow("analysis.pages", "Memory by graph");
        QCOMPARE(driver.row("analysis.table", 0), (QStringList{"main", "4 MiB"}));
        QVERIFY(!driver.window().showPanel("idle"));
    }

    void searchAndTheTableFindOneNodeOfManyByItsWholeName() {
        ProfileDriver driver;
        driver.show(madeUpChain(30'000));
        const auto blocks = driver.find<ui::TimelineView>("timelineView").drawList().blocks;
        QCOMPARE(blocks.size(), 1);
        QCOMPARE(blocks.front().label, "30,000 spans: mostly Mul");
        driver.command("needle");
        QVERIFY(driver.session().selection.get().nodes == std::set{NodeId{30'000}});
        driver.showPanel("nodes");
        QCOMPARE(driver.text("nodeCount"), "30,000 nodes");
        const auto& table = driver.find<QTableView>("nodeTable");
        QVERIFY(table.viewport()->rect().contains(table.visualRect(table.model()->index(29'999, 0)).center()));
        driver.setField("nodeFilter", "NEEDLE kernel");
        QCOMPARE(driver.text("nodeCount"), "1 of 30,000 nodes");
        QCOMPARE(driver.row("nodeTable", 0).at(ui::NodeModel::NameColumn), "Add");
    }
};

HEDDLE_TEST(ProfileWindowTest)
#include "ProfileWindowTest.moc"
