#include "engine/model/Edits.h"
#include "tests/ui/timeline/PanelStage.h"
#include "ui/timeline/RunSummary.h"
#include "ui/timeline/TimelinePanel.h"
#include "ui/timeline/TimelineText.h"
#include "ui/timeline/TimelineView.h"

#include <QAbstractButton>
#include <QScrollBar>
#include <QSpinBox>
#include <QToolTip>
#include <fmt/format.h>

using namespace heddle;
using namespace heddle::test;
using namespace heddle::ui;

namespace {

struct TimelineStage : PanelStage<TimelinePanel> {
    using PanelStage::PanelStage;

    TimelineView& view() const { return find<TimelineView>("timelineView"); }

    Block block(const QString& label, bool baseline = false) const {
        for (const Block& each : view().drawList().blocks) {
            if (each.label == label && each.isBaseline() == baseline) {
                return each;
            }
        }
        return {};
    }

    QPoint at(const QString& label, double microseconds) const {
        return QPointF(view().scale().xOf(us(microseconds)), block(label).box.center().y()).toPoint();
    }
};

struct ProgramView : TimelineView {
    explicit ProgramView(Session& session) : TimelineView(session, Shows::Program) {}
};

/// A recording of two runs: the baseline's one launch, and then three of another graph.
struct ProgramStage : PanelStage<ProgramView> {
    ProgramStage()
        : PanelStage(withBaseline(
              madeUpRun(sketch("a b", "a>b"),
                        {{{"a", 0, 40}, {"b", 50, 90}}, {{"a", 0, 30}, {"b", 50, 100}}, {{"a", 0, 40}, {"b", 60, 80}}},
                        {80}),
              madeUpRun(sketch("b"), {{{"b", 0, 70}}}, {60}))) {
        std::ignore = QTest::qWaitFor([&] { return !panel->timeline().rows.empty(); });
    }

    std::vector<Block> blocks(RowContent content) const {
        std::vector<Block> found = panel->drawList().blocks;
        std::erase_if(found, [&](const Block& block) { return block.row->content != content; });
        return found;
    }
    void click(const Block& block) const {
        QTest::mouseClick(panel->viewport(), Qt::LeftButton, {}, block.box.center().toPoint());
    }
};

MadeUpRun loopRun(int iterations) {
    MadeUpLaunch launch{{"clear", 0, 8}};
    for (int index = 0; index < iterations; ++index) {
        launch.push_back({"step", 10.0 + 30 * index, 30.0 + 30 * index});
        launch.push_back({"test", 31.0 + 30 * index, 39.0 + 30 * index});
    }
    launch.push_back({"report", 12.0 + 30 * iterations, 40.0 + 30 * iterations});
    return madeUpRun(
        sketch("clear:memset loop:conditional loop/step loop/test report:host", "clear>loop step>test loop>report"),
        {launch}, {1});
}

} // namespace

class TimelineTest : public QObject {
    Q_OBJECT

private slots:
    void saysHowToGetData() {
        TimelineStage stage;
        QVERIFY(stage.words().contains("Press Run"));
        MadeUpRun untraced = madeUpRun(sketch("a"), {}, {5});
        untraced.device.tracingProblem = "Another profiler has CUPTI.";
        stage.session.trace.showRun(shared(untraced), true);
        QVERIFY(stage.words().contains("Another profiler has CUPTI.") && !stage.view().isVisible());
    }

    void showsTheTriggerTheWaitTheOverlapAndTheBaseline() {
        const TimelineStage stage(pipelineRecording());
        const TimeScale& scale = stage.view().scale();
        const DrawList list = stage.view().drawList();
        QCOMPARE(list.triggers.size(), 1U);
        QCOMPARE(list.triggers[0].x, scale.xOf(us(103)));
        QCOMPARE(list.brackets.size(), 1U);
        QCOMPARE(list.brackets[0].texts.front(), "overlap 100.0 µs, of which 30.0 µs is work");
        const Block consume = stage.block("consume");
        QCOMPARE(consume.waitLabel, "waits for produce");
        QCOMPARE(consume.wait.left(), scale.xOf(us(133)));
        QVERIFY(consume.box.top() > stage.block("produce").box.bottom());
        QCOMPARE(stage.block("consume", true).box.left(), scale.xOf(us(204)));
        QCOMPARE(stage.picture("timeline").pixelColor(stage.at("upload", 50)), colours().copy);
    }

    void fitsALowPanelWithoutScrolling() {
        const TimelineStage stage(pipelineRecording());
        stage.panel->resize(1280, 200);
        theme().setMode(ThemeMode::Light);
        const QImage picture = stage.picture("timeline-low");
        theme().setMode(ThemeMode::Dark);
        QVERIFY(picture.pixelColor(2, 190).lightnessF() > 0.8);
        QCOMPARE(stage.view().verticalScrollBar()->maximum(), 0);
    }

    void selectionAndHoverAreShared() {
        TimelineStage stage(pipelineRecording());
        QWidget* viewport = stage.view().viewport();
        QTest::mouseClick(viewport, Qt::LeftButton, {}, stage.at("consume", 120));
        QCOMPARE(stage.session.selection.get().nodes, std::set{stage.id("consume")});
        QTest::mouseClick(viewport, Qt::LeftButton, Qt::ControlModifier, stage.at("upload", 40));
        QCOMPARE(stage.session.selection.get().nodes.size(), 2U);
        QTest::mouseMove(viewport, stage.at("reduce", 230));
        QTRY_COMPARE(stage.session.selection.hovered(), stage.id("reduce"));

        const Bracket bracket = stage.view().drawList().brackets.at(0);
        QTest::mouseClick(viewport, Qt::LeftButton, {},
                          QPointF(bracket.band.center().x(), bracket.box.center().y()).toPoint());
        QCOMPARE(stage.session.selection.get().edge, (EdgeEnds{stage.id("produce"), stage.id("consume")}));

        stage.session.selection.select({{stage.id("upload")}});
        QVERIFY(stage.block("upload").selected && stage.block("upload", true).selected &&
                !stage.block("produce").selected);
    }

    void aToolTipSplitsTheOverlap() {
        const TimelineStage stage(pipelineRecording());
        QHelpEvent help(QEvent::ToolTip, stage.at("consume", 120), {});
        QApplication::sendEvent(stage.view().viewport(), &help);
        QVERIFY2(QToolTip::text().contains("Worked 30.0 µs beside produce\nWaited 70.0 µs"),
                 qPrintable(QToolTip::text()));
    }

    void keysAndTheWheelZoomAndPan() {
        const TimelineStage stage(pipelineRecording());
        const TimeScale& scale = stage.view().scale();
        const double fitted = scale.xOf(us(150));
        const QPointF anchor(scale.xOf(us(100)), 100);
        QWheelEvent wheel(anchor, anchor, {}, {0, 360}, Qt::NoButton, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(stage.view().viewport(), &wheel);
        QCOMPARE(scale.xOf(us(100)), anchor.x());
        const double zoomed = scale.xOf(us(150));
        QVERIFY(zoomed > fitted + 100);
        QTest::keyClick(&stage.view(), Qt::Key_D);
        QVERIFY(scale.xOf(us(150)) < zoomed);
        QTest::keyClick(&stage.view(), Qt::Key_A);
        QCOMPARE(scale.xOf(us(150)), zoomed);
        for (int press = 0; press < 60; ++press) {
            QTest::keyClick(&stage.view(), Qt::Key_W);
        }
        QVERIFY(scale.timeAt(scale.right()) - scale.timeAt(scale.left()) < us(0.1));
        QVERIFY(stage.view().drawList().ticks.at(0).label != stage.view().drawList().ticks.at(1).label);
        stage.picture("timeline-deep");
        QTest::keyClick(&stage.view(), Qt::Key_F);
        QTest::keyClick(&stage.view(), Qt::Key_S);
        QCOMPARE(scale.xOf(us(150)), fitted);
    }

    void aDragMeasuresAndSnapsToTheSpans() {
        const TimelineStage stage(pipelineRecording());
        QWidget* viewport = stage.view().viewport();
        const QPoint end = stage.at("consume", 133) - QPoint(3, 0);
        QTest::mousePress(viewport, Qt::LeftButton, {}, stage.at("consume", 103) + QPoint(2, 0));
        QTest::mouseMove(viewport, end);
        QTest::mouseRelease(viewport, Qt::LeftButton, {}, end);
        QCOMPARE(stage.view().measured().value().length(), us(30));
        QVERIFY(stage.session.selection.get().nodes.empty());
        stage.picture("timeline-measured");
        QTest::keyClick(&stage.view(), Qt::Key_Escape);
        QVERIFY(!stage.view().measured());
    }

    void theMedianLaunchIsShownUntilAnotherIsChosen() {
        const TimelineStage stage(
            recordingOf(shared(madeUpRun(sketch("a"), {{{"a", 0, 90}}, {{"a", 0, 10}}, {{"a", 0, 50}}}))));
        QCOMPARE(stage.block("a").duration, "50.0 µs");
        QTest::keyClick(&stage.find<QSpinBox>("timelineLaunch"), Qt::Key_Up);
        QCOMPARE(stage.block("a").duration, "90.0 µs");
    }

    void aLoopLightsUpItsIterations() {
        TimelineStage stage(recordingOf(shared(loopRun(6))));
        stage.session.selection.select({{stage.id("loop")}});
        QVERIFY(stage.block("step #6").selected && stage.block("test").selected && !stage.block("report").selected);
        QCOMPARE(stage.view().drawList().labels.back().text, "Host");
        stage.picture("timeline-loop");
    }

    void tinySpansMergeAndNoneIsLost() {
        const TimelineStage stage(recordingOf(shared(loopRun(50'000))));
        QCOMPARE(stage.view().drawList().blocks.size(), 3U);
        const Block merged = stage.block("100,000 spans: mostly work");
        QCOMPARE(merged.count, 100'000U);
        stage.picture("timeline-merged");
        for (int click = 0; click < 4; ++click) {
            QTest::mouseDClick(stage.view().viewport(), Qt::LeftButton, {}, merged.box.center().toPoint());
        }
        const auto blocks = stage.view().drawList().blocks;
        QVERIFY(std::abs(std::ssize(blocks) - 100'000 / 256) < 10 && blocks.front().count == 1);
    }

    void manyLanesScrollToTheRevealedNode() {
        std::string nodes;
        MadeUpLaunch launch;
        for (int index = 0; index < 200; ++index) {
            nodes += fmt::format(" k{}", index);
            launch.push_back({fmt::format("k{}", index), 0.1 * index, 50.0 + index % 7});
        }
        TimelineStage stage(recordingOf(shared(madeUpRun(sketch(nodes), {launch}))));
        QVERIFY(stage.view().drawList().blocks.size() < 20 && stage.block("k150").box.isNull());
        stage.session.selection.reveal({{stage.id("k150")}});
        QVERIFY(QRectF(stage.view().viewport()->rect()).contains(stage.block("k150").box));
        stage.picture("timeline-lanes");
    }

    void anEditMarksTheRunAsStale() {
        TimelineStage stage(pipelineRecording());
        const QPoint span = stage.at("upload", 50);
        stage.session.document.edit("Remove",
                                    [&](Document&, Graph& graph) { removeNodes(graph, {stage.id("reduce")}); });
        QVERIFY(stage.picture("timeline-stale").pixelColor(span) != colours().copy);
        QTest::mouseClick(stage.view().viewport(), Qt::LeftButton, {}, stage.at("reduce", 230));
        QVERIFY(stage.session.selection.get().nodes.empty());
    }

    void theStripPicksALaunchOfADesignedRun() {
        const TimelineStage stage(
            recordingOf(shared(madeUpRun(sketch("a"), {{{"a", 0, 50}}, {{"a", 0, 90}}, {{"a", 0, 10}}}))));
        auto& slowest = stage.find<QAbstractButton>("slowestLaunch");
        QTRY_COMPARE(slowest.text(), "Slowest: launch 2, 90.0 µs");
        slowest.click();
        QCOMPARE(stage.block("a").duration, "90.0 µs");
        for (int press = 0; press < 2; ++press) {
            QTest::keyClick(&stage.find<QWidget>("launchStrip"), Qt::Key_Right);
            QCOMPARE(stage.block("a").duration, "10.0 µs");
        }
    }

    void theProgramViewHasEveryRunAndAClickSelectsItsLaunchAndNode() {
        const ProgramStage stage;
        const TraceState& trace = stage.session.trace;
        QCOMPARE(stage.panel->accessibleDescription(), "4 traced launches of 2 runs");
        QCOMPARE(stage.blocks(RowContent::Launches).size(), 4U);
        stage.click(stage.blocks(RowContent::GpuSpans).at(3));
        QCOMPARE(trace.launch(), 2U);
        QCOMPARE(stage.session.selection.get().nodes, std::set{stage.id("a")});
        QCOMPARE(std::ranges::count(stage.blocks(RowContent::GpuSpans), true, &Block::selected), 3);
        stage.picture("program-designed");
        stage.click(stage.blocks(RowContent::GpuSpans).at(0));
        QVERIFY(trace.launch() == 0U && trace.run() == trace.baseline());
        QCOMPARE(stage.session.selection.get().nodes, std::set{stage.id("b")});
    }

    void noTimeBetweenDesignedLaunchesIsGiven() {
        const ProgramStage stage;
        const DrawList list = stage.panel->drawList();
        QVERIFY(list.labels.front().text.endsWith("the time between them was not measured"));
        const auto launches = stage.blocks(RowContent::Launches);
        for (const Block& launch : launches) {
            const auto tick =
                std::ranges::find_if(list.ticks, [&](const auto& each) { return each.x > launch.box.left() - 1; });
            QVERIFY(tick != list.ticks.end() && tick->label == "0 µs");
        }
        QCOMPARE(toolTipOf(launches.at(2)).section('\n', 1, 1), "100.0 µs");
        QCOMPARE(toolTipOf(stage.blocks(RowContent::GpuSpans).at(4)).section('\n', 1, 1),
                 "50.0 µs, from 50.0 µs to 100.0 µs of its launch");

        QWidget* viewport = stage.panel->viewport();
        QTest::mousePress(viewport, Qt::LeftButton, {}, launches[1].box.topLeft().toPoint() + QPoint(-10, 5));
        QTest::mouseMove(viewport, launches[3].box.center().toPoint());
        QTest::mouseRelease(viewport, Qt::LeftButton, {}, launches[3].box.center().toPoint());
        QCOMPARE(stage.panel->measured().value().length(), us(90));
    }

    void mergedDesignedLaunchesHaveNoLengthAndNoAxis() {
        ProgramStage stage;
        stage.session.trace.showRun(shared(madeUpRun(sketch("a"), std::vector<MadeUpLaunch>(1000, {{"a", 0, 9}}))),
                                    true);
        QTRY_COMPARE(stage.panel->accessibleDescription(), "1,000 traced launches of 1 run");
        QVERIFY(stage.panel->drawList().ticks.empty());
        QCOMPARE(toolTipOf(stage.blocks(RowContent::Launches).at(0)),
                 "1,000 launches\nThe time between their launches was not measured\n1,000 × main · 9.00 "
                 "ms\nDouble-click to zoom in");
    }

    void theSummaryComparesTracedTimesIfEitherRunHasNoOthers() {
        const PanelStage<RunSummary> stage(
            withBaseline(madeUpRun(sketch("a"), {{{"a", 0, 50}}}, {10}), madeUpRun(sketch("a"), {{{"a", 0, 40}}})));
        QVERIFY2(stage.words().startsWith("Recorded · median of 1 traced 50.0 µs"), qPrintable(stage.words()));
        QVERIFY(stage.words().endsWith("baseline 40.0 µs · 10.0 µs slower (+25.0%)"));
    }

    void theSummaryGivesTheUntracedMedianAndTheDifference() {
        PanelStage<RunSummary> stage(pipelineRecording());
        QCOMPARE(stage.words(), "Recorded · median of 3 untraced 249.0 µs (248.1 to 249.9 µs) · baseline 279.0 µs · "
                                "30.0 µs faster (−10.8%)");
        stage.panel->resize(440, 30);
        QTRY_COMPARE(stage.words(), "Recorded · median of 3 untraced 249.0 µs 30.0 µs faster (−10.8%)");
        stage.session.trace.setBaseline(stage.session.trace.run());
        QVERIFY(stage.words().endsWith("pinned as the baseline"));
        stage.session.reset();
        QCOMPARE(stage.words(), "");
    }
};

HEDDLE_TEST(TimelineTest)
#include "TimelineTest.moc"
