#include "ui/panels/profile/ProgramView.h"
#include "tests/support/Suite.h"
#include "tests/ui/panels/profile/ProfileDriver.h"

#include <numeric>

using namespace heddle;
using namespace heddle::test;
using namespace std::chrono_literals;

namespace {

ui::ProgramView& programOf(ProfileDriver& driver, Trace trace) {
    driver.show(std::move(trace));
    driver.showPanel("program");
    return driver.find<ui::ProgramView>("programView");
}

/// In the last process.
std::size_t laneLabelled(const ui::ProgramView& view, const QString& label) {
    const auto& lanes = view.program().lanes;
    return lanes.rend() - std::ranges::find(lanes.rbegin(), lanes.rend(), label, &ui::ProgramLane::label) - 1;
}

Nanoseconds timeInView(const ui::ProgramView& view) {
    return view.scale().timeAt(view.scale().right()) - view.scale().timeAt(view.scale().left());
}

} // namespace

class ProgramViewTest : public QObject {
    Q_OBJECT

private slots:
    void eachProcessHasItsGpuAndHostLanesWithRangesNested() {
        const ui::ProgramLanes program = ui::programLanesOf(sealed(madeUpServer()));
        QStringList lanes;
        for (const ui::ProgramLane& lane : program.lanes) {
            lanes << QString("%1 %2").arg(lane.label).arg(lane.entries.size()).trimmed();
        }
        QCOMPARE(lanes.size(), 16);
        QCOMPARE(lanes.mid(8), (QStringList{"Process 102 · worker 0", "Launches 20", "Their nodes 60", "20",
                                            "Outside graphs 20", "main 40", "its ranges 21", "20"}));
    }

    void mergedBlocksLoseNoSpanAtAnyZoom() {
        const ui::ProgramLanes program = ui::programLanesOf(sealed(madeUpServer(5000)));
        const QRectF row(150, 0, 1700, 18);
        ui::TimeScale scale;
        scale.setPixels(row.left(), row.right());
        scale.setLength(program.length);
        for (int zoom = 0; zoom < 12; ++zoom, scale.zoom(3, 700)) {
            for (const ui::ProgramLane& lane : program.lanes) {
                const auto blocks = ui::blocksOf(program, lane, scale, row);
                const auto countWithin = [&](double reach) {
                    return std::ranges::count_if(lane.entries, [&](std::uint32_t entry) {
                        const TimeRange range = program.rangeOf(lane.content, entry);
                        return scale.xOf(range.end) > row.left() - reach &&
                               scale.xOf(range.start) < row.right() + reach;
                    });
                };
                const auto shown = static_cast<std::ptrdiff_t>(std::transform_reduce(
                    blocks.begin(), blocks.end(), std::size_t{}, std::plus(), std::mem_fn(&ui::ProgramBlock::count)));
                QVERIFY(countWithin(0) <= shown && shown <= countWithin(3));
                QVERIFY(static_cast<double>(blocks.size()) <= row.width());
            }
        }
    }

    void aClickSelectsTheLaunchItsGraphAndTheNode() {
        ProfileDriver driver;
        ui::ProgramView& view = programOf(driver, madeUpServer());
        const QPoint launch = view.blocksOfLane(laneLabelled(view, "Launches")).at(6).box.center().toPoint();
        driver.doubleClick(*view.viewport(), launch);
        QCOMPARE(driver.graphName(), "102 small");
        QVERIFY(timeInView(view) < 120us);
        const auto spans = view.blocksOfLane(laneLabelled(view, "Their nodes"));
        QCOMPARE(spans.size(), 3);
        driver.click(*view.viewport(), spans.back().box.center().toPoint());
        QCOMPARE(driver.text("name"), "store");
        driver.showPanel("timeline");
        QCOMPARE(driver.text("timelineLaunch"), "Launch 4");
    }

    void keysZoomAndPanAndADragMeasures() {
        ProfileDriver driver({1600, 1200});
        ui::ProgramView& view = programOf(driver, madeUpServer());
        const QRectF stall = view.blocksOfLane(laneLabelled(view, "  its ranges")).at(6).box;
        driver.drag(*view.viewport(), QPointF(stall.left() + 1, stall.center().y()).toPoint(),
                    QPointF(stall.right() - 1, stall.center().y()).toPoint());
        QVERIFY(view.measured() == 5ms);
        const Nanoseconds whole = timeInView(view);
        driver.key(Qt::Key_W);
        driver.key(Qt::Key_W);
        QVERIFY(timeInView(view) < whole * 6 / 10);
        const Nanoseconds left = view.scale().timeAt(view.scale().left());
        driver.key(Qt::Key_D);
        QVERIFY(view.scale().timeAt(view.scale().left()) > left);
        driver.key(Qt::Key_F);
        QVERIFY(timeInView(view) == view.program().length);
    }
};

HEDDLE_TEST(ProgramViewTest)
#include "ProgramViewTest.moc"
