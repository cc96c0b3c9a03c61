#include "tests/support/Suite.h"
#include "tests/ui/panels/profile/ProfileDriver.h"
#include "ui/timeline/Rows.h"
#include "ui/timeline/TimelineText.h"
#include "ui/timeline/TimelineView.h"

using namespace heddle;
using namespace heddle::test;
using namespace std::chrono_literals;

namespace {

ui::TimelineView& programOf(ProfileDriver& driver, Trace&& trace) {
    driver.show(std::move(trace));
    driver.showPanel("program");
    return driver.find<ui::TimelineView>("programView");
}

/// Those of the last process's row with this label.
std::vector<ui::Block> blocksOf(const ui::TimelineView& view, const QString& label) {
    const auto& rows = view.timeline().rows;
    const ui::Row* row = &*std::ranges::find(rows.rbegin(), rows.rend(), label, &ui::Row::label);
    std::vector<ui::Block> blocks = view.drawList().blocks;
    std::erase_if(blocks, [&](const ui::Block& block) { return block.row != row; });
    return blocks;
}

Nanoseconds timeInView(const ui::TimelineView& view) {
    return view.scale().timeAt(view.scale().right()) - view.scale().timeAt(view.scale().left());
}

} // namespace

class ProgramViewTest : public QObject {
    Q_OBJECT

private slots:
    void eachProcessHasItsGpuAndHostLanesWithRangesNested() {
        const ui::Timeline program = ui::programTimelineOf(sealed(madeUpServer()));
        QStringList lanes;
        for (const ui::Row& lane : program.rows) {
            lanes << QString("%1 %2").arg(lane.label).arg(lane.entries.size()).trimmed();
        }
        QCOMPARE(lanes.size(), 16);
        QCOMPARE(lanes.mid(8), (QStringList{"Process 102 · worker 0", "Launches 20", "Their nodes 60", "20",
                                            "Outside graphs 20", "main 40", "its ranges 21", "20"}));
    }

    void mergedBlocksLoseNoSpanAtAnyZoom() {
        ui::Timeline program = ui::programTimelineOf(sealed(madeUpServer(5000)));
        ui::arrangeRows(program, 1000);
        const QRectF view(150, 0, 1700, 1000);
        ui::TimeScale scale;
        scale.setPixels(view.left(), view.right());
        scale.setLength(program.length);
        for (int zoom = 0; zoom < 12; ++zoom, scale.zoom(3, 700)) {
            const auto blocks = ui::drawListOf(program, scale, view, 0).blocks;
            for (const ui::Row& row : program.rows) {
                const auto countWithin = [&](double reach) {
                    return std::ranges::count_if(row.entries, [&](std::uint32_t entry) {
                        const TimeRange range = ui::Entry{row.track.get(), row.content, entry}.range();
                        return scale.xOf(range.end) > view.left() - reach &&
                               scale.xOf(range.start) < view.right() + reach;
                    });
                };
                std::ptrdiff_t shown = 0;
                for (const ui::Block& block : blocks) {
                    shown += block.row == &row ? static_cast<std::ptrdiff_t>(block.count) : 0;
                }
                QVERIFY(countWithin(0) <= shown && shown <= countWithin(3));
                QVERIFY(std::ranges::count(blocks, &row, &ui::Block::row) <= qRound(view.width()));
            }
        }
    }

    void aClickSelectsTheLaunchItsGraphAndTheNode() {
        ProfileDriver driver({1600, 1200});
        ui::TimelineView& view = programOf(driver, madeUpServer());
        const QPoint launch = blocksOf(view, "Launches").at(6).box.center().toPoint();
        driver.doubleClick(*view.viewport(), launch);
        QCOMPARE(driver.graphName(), "102 small");
        QVERIFY(timeInView(view) < 120us);
        const auto spans = blocksOf(view, "Their nodes");
        QCOMPARE(spans.size(), 3);
        driver.click(*view.viewport(), spans.back().box.center().toPoint());
        QCOMPARE(driver.text("name"), "store");
        driver.showPanel("timeline");
        QCOMPARE(driver.text("timelineLaunch"), "Launch 4");
    }

    void aDesignedGraphShowsTheRunsOfItsRecording() {
        ProfileDriver driver;
        driver.open(resourcePath("examples/pdl-overlap.heddle"));
        driver.showPanel("program");
        auto& view = driver.find<ui::TimelineView>("programView");
        const auto launches = blocksOf(view, "Launches");
        QCOMPARE(launches.size(), 100);
        driver.click(*view.viewport(), launches[52].box.center().toPoint());
        driver.showPanel("timeline");
        QCOMPARE(driver.text("timelineLaunch"), "Launch 3");
    }

    void aHiddenViewMakesNoRows() {
        ProfileDriver driver;
        driver.show(madeUpServer());
        const auto& program = *driver.window().findChild<ui::TimelineView*>("programView");
        const auto& launch = driver.find<ui::TimelineView>("timelineView");
        QVERIFY(program.timeline().rows.empty() && !launch.timeline().rows.empty());
        driver.showPanel("program");
        driver.settle();
        QVERIFY(!program.timeline().rows.empty());
    }

    void aBaselineOfAnotherTraceKeepsItsOwnNamesAndTimes() {
        ProfileDriver driver;
        driver.show(madeUpServer());
        Trace other = madeUpServer();
        for (WorkName& name : other.names) {
            name.brief = "old " + name.brief;
        }
        const TracePointer before = sealed(std::move(other));
        const auto small = std::ranges::find(
            before->graphs, "101 small", [](const ObservedGraph& graph) { return graph.topology.graph().name.text; });
        driver.session().trace.setBaseline(runOf(before, {static_cast<std::uint32_t>(small - before->graphs.begin())}));
        const auto blocks = blocksOf(driver.find<ui::TimelineView>("timelineView"), "Baseline");
        QCOMPARE(blocks.at(0).label, "old load");
        QVERIFY(blocks[0].range.start == 0us && ui::toolTipOf(blocks[0]).startsWith("old load · Kernel n0 · baseline"));
        QCOMPARE(driver.text("runSource"), "Recorded · median of 10 traced");
        QCOMPARE(driver.text("runDifference"), "60.0 µs slower (+100.0%)");
    }

    void keysZoomAndPanAndADragMeasures() {
        ProfileDriver driver({1600, 1200});
        ui::TimelineView& view = programOf(driver, madeUpServer());
        const QRectF stall = blocksOf(view, "  its ranges").at(6).box;
        driver.drag(*view.viewport(), QPointF(stall.left() + 1, stall.center().y()).toPoint(),
                    QPointF(stall.right() - 1, stall.center().y()).toPoint());
        QVERIFY(view.measured().value().length() == 5ms);
        const Nanoseconds whole = timeInView(view);
        driver.key(Qt::Key_W);
        driver.key(Qt::Key_W);
        QVERIFY(timeInView(view) < whole * 6 / 10);
        const Nanoseconds left = view.scale().timeAt(view.scale().left());
        driver.key(Qt::Key_D);
        QVERIFY(view.scale().timeAt(view.scale().left()) > left);
        driver.key(Qt::Key_F);
        QVERIFY(timeInView(view) == view.timeline().length);
    }
};

HEDDLE_TEST(ProgramViewTest)
#include "ProgramViewTest.moc"
