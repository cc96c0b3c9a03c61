#include "engine/formats/OpenFile.h"
#include "tests/ui/timeline/PanelStage.h"
#include "ui/timeline/BlockContents.h"
#include "ui/timeline/Rows.h"
#include "ui/timeline/TimelinePanel.h"
#include "ui/timeline/TimelineText.h"
#include "ui/timeline/TimelineView.h"

#include <QComboBox>

using namespace heddle;
using namespace heddle::test;
using namespace heddle::ui;

namespace {

/// A made-up program with no graph. Its kernels follow each other for `repeats` rounds.
TracePointer kernelsInTurn(const std::vector<std::pair<WorkName, double>>& kernels, int repeats) {
    Trace trace;
    for (const auto& [name, microseconds] : kernels) {
        trace.names.push_back(name);
        trace.works.push_back({.name = lastOf(trace.names)});
    }
    Nanoseconds now{};
    for (int round = 0; round < repeats; ++round) {
        for (std::uint32_t kernel = 0; kernel < kernels.size(); ++kernel) {
            trace.spans.push_back({now, now + us(kernels[kernel].second), {kernel}});
            now = trace.spans.back().end;
        }
    }
    seal(trace);
    return share(std::move(trace));
}

WorkName plainName(const std::string& name) {
    return {.whole = name, .brief = name, .family = name};
}

/// The one row of such a program, coloured by kernel.
struct KernelRow {
    explicit KernelRow(const TracePointer& trace) : timeline(programTimelineOf(trace)) {
        timeline.colouring = Colouring(ColourBy::Kernel, timeline);
    }
    const Row& row() const { return timeline.rows.back(); }
    QColor colourAt(std::size_t place) const { return timeline.colouring.lookOf(row()[place]).colour; }
    BlockContents all(std::size_t limit) const { return {timeline.colouring, row(), 0, row().entries.size(), limit}; }

    Timeline timeline;
};

/// The launch's timeline, and the whole program's in a window of its own.
struct BothViews : PanelStage<TimelinePanel> {
    explicit BothViews(const FileContents& contents) : PanelStage(contents) {
        program.resize(1600, 335);
        program.show();
        std::ignore = QTest::qWaitFor(
            [&] { return !program.timeline().rows.empty() && !launch().timeline().rows.empty(); }, 60'000);
    }
    static FileContents example(const QString& name) {
        return openFile(resourcePath("examples/" + name).toStdString());
    }
    TimelineView& launch() const { return find<TimelineView>("timelineView"); }
    QComboBox& choice() const { return find<QComboBox>("colourBy"); }

    TimelineView program{session, TimelineView::Shows::Program};
};

std::map<QString, QColor> legendOf(const TimelineView& view) {
    std::map<QString, QColor> colourOf;
    for (const auto& [name, colour] : view.timeline().colouring.legend()) {
        colourOf[name] = colour;
    }
    return colourOf;
}

/// As WCAG defines it.
double contrastBetween(const QColor& first, const QColor& second) {
    const auto luminance = [](const QColor& colour) {
        const auto linear = [](double part) {
            return part <= 0.04045 ? part / 12.92 : std::pow((part + 0.055) / 1.055, 2.4);
        };
        return 0.2126 * linear(colour.redF()) + 0.7152 * linear(colour.greenF()) + 0.0722 * linear(colour.blueF()) +
               0.05;
    };
    return std::max(luminance(first) / luminance(second), luminance(second) / luminance(first));
}

/// Two launches of one kernel, 10 µs long and 1 ms apart. For 900 µs between them the host is in the range "sample".
TracePointer twoLaunches() {
    Trace trace;
    trace.processes.push_back({.id = 1});
    trace.threads.push_back({.process = {0}, .id = 1});
    trace.streams.push_back({.process = {0}});
    trace.labels = {"cudaGraphLaunch", "sample"};
    trace.graphs.push_back({.process = {0}, .topology = Topology(sketch("a").graphs.front())});
    for (std::uint32_t launch = 0; launch < 2; ++launch) {
        const double start = 10 + 1010.0 * launch;
        trace.hostSpans.push_back({us(start - 10), us(start), {0}, {0}, HostSpanKind::GraphLaunch});
        trace.launches.push_back({.graph = {0}, .call = lastOf(trace.hostSpans)});
        trace.spans.push_back({us(start), us(start + 10), {}, {0}, {launch}, {0}});
    }
    trace.hostSpans.push_back({us(50), us(950), {1}, {0}, HostSpanKind::Range});
    seal(trace);
    return share(std::move(trace));
}

} // namespace

class ColoursAndGapsTest : public QObject {
    Q_OBJECT

private slots:
    void everyHueCarriesTextAndIsNeitherAmberNorRed() {
        for (const ThemeMode mode : {ThemeMode::Light, ThemeMode::Dark}) {
            theme().setMode(mode);
            for (std::size_t index = 0; index < Colouring::hueCount; ++index) {
                const QColor hue = Colouring::hue(index);
                QVERIFY2(contrastBetween(hue, colours().onAccent) >= 4.5, qPrintable(hue.name()));
                QVERIFY2(contrastBetween(hue, colours().panel) >= 3, qPrintable(hue.name()));
                QVERIFY2(hue.hue() > 65 && hue.hue() < 320, qPrintable(hue.name()));
            }
        }
    }

    void aDesignHasTheColoursOfItsCardsAndNoSourceToOffer() {
        const BothViews stage(pipelineRecording());
        QCOMPARE(stage.choice().currentText(), "Kind");
        QCOMPARE(stage.choice().count(), 2);
        const std::map<QString, QColor> kinds{{"Kernel", colours().kernel}, {"Memcpy", colours().copy}};
        QVERIFY(legendOf(stage.launch()) == kinds);
    }

    void aModelIsColouredBySourceAndAlikeInBothViews() {
        BothViews stage(BothViews::example("llama-decode.hrec"));
        QCOMPARE(stage.choice().currentText(), "Source function");
        const auto functions = legendOf(stage.launch());
        QVERIFY(functions.at("LlamaMLP") != functions.at("LlamaRMSNorm"));
        QCOMPARE(legendOf(stage.program).at("LlamaRMSNorm"), functions.at("LlamaRMSNorm"));
        stage.picture("timeline-by-function");

        stage.choice().setCurrentText("Kernel");
        QCOMPARE(stage.program.findChild<QComboBox*>()->currentText(), "Kernel");
        QCOMPARE(legendOf(stage.program).at("gemm"), legendOf(stage.launch()).at("gemm"));
        stage.picture("timeline-by-kernel");
        stage.choice().setCurrentText("Source line");
        QVERIFY(stage.launch().timeline().colouring.legend().at(0).name.contains(".py:"));

        stage.session.reset(pipelineRecording());
        QCOMPARE(stage.choice().currentText(), "Kind");
    }

    void theLargestKernelsGetColoursOfTheirOwnAndTheRestAreOthers() {
        std::vector<std::pair<WorkName, double>> kernels;
        kernels.reserve(12);
        for (int kernel = 0; kernel < 12; ++kernel) {
            kernels.emplace_back(plainName("k" + std::to_string(kernel)), 1 + kernel);
        }
        const KernelRow stage(kernelsInTurn(kernels, 1));
        QStringList names;
        std::set<QRgb> distinct;
        for (const auto& [name, colour] : stage.timeline.colouring.legend()) {
            names << name;
            distinct.insert(colour.rgb());
        }
        QCOMPARE(names.join(' '), "k11 k10 k9 k8 k7 k6 k5 k4 others");
        QCOMPARE(distinct.size(), 9U);
    }

    void aKernelKeepsItsColourInAnotherFileWhereItIsNotTheLargest() {
        const KernelRow alone(kernelsInTurn({{plainName("gemm"), 1}}, 1));
        const KernelRow second(kernelsInTurn({{plainName("softmax"), 9}, {plainName("gemm"), 1}}, 1));
        QCOMPARE(second.colourAt(1), alone.colourAt(0));
    }

    void tileSizesAreOneKernelAndTheOperationsOfATemplateAreNot() {
        const KernelRow stage(kernelsInTurn({{{.brief = "gemm 64×8", .family = "gemm"}, 2},
                                             {{.brief = "gemm 128×256", .family = "gemm"}, 2},
                                             {{.brief = "Mul", .family = "elementwise_kernel"}, 3},
                                             {{.brief = "add", .family = "elementwise_kernel"}, 1}},
                                            1));
        QCOMPARE(stage.all(4).lines(), (QStringList{"2 × gemm · 4.0 µs", "1 × Mul · 3.0 µs", "1 × add · 1.0 µs"}));
    }

    void aMergedBlockSaysWhatItHolds() {
        QCOMPARE(KernelRow(kernelsInTurn({{plainName("gemm"), 1}}, 12)).all(12).labels().front(), "12 × gemm");
        const KernelRow mixed(kernelsInTurn({{plainName("a"), 1},
                                             {plainName("softmax"), 4},
                                             {plainName("b"), 1},
                                             {plainName("gemm"), 9},
                                             {plainName("c"), 1}},
                                            2));
        QCOMPARE(mixed.all(10).labels(), (QStringList{"10 spans: gemm, softmax and 3 more", "gemm, softmax and 3 more",
                                                      "gemm and 4 more", "gemm +4"}));
    }

    void aMergedBlockTakesTheColourOfMostTimeAndNotOfMostSpans() {
        const KernelRow stage(
            kernelsInTurn({{plainName("a"), 1}, {plainName("a"), 1}, {plainName("a"), 1}, {plainName("gemm"), 9}}, 5));
        QVERIFY(stage.colourAt(0) != stage.colourAt(3));
        QCOMPARE(stage.all(20).look().colour, stage.colourAt(3));
    }

    /// Samples at even steps would meet only one of the two kernels here.
    void aSampledBlockClaimsNoCountAndIsNotFooledByRepetition() {
        const KernelRow stage(kernelsInTurn({{plainName("add"), 1}, {plainName("gemm"), 9}}, 64 * 500));
        QCOMPARE(stage.all(64).labels().front(), "64,000 spans: mostly gemm");
        QCOMPARE(stage.all(64).lines().size(), 2);
    }

    void onlyALargeGapInWhichNoBranchRanIsLabelled() {
        const PanelStage<TimelinePanel> stage(recordingOf(shared(madeUpRun(
            sketch("a b c d", "a>c b>c c>d"), {{{"a", 0, 10}, {"b", 0, 40}, {"c", 65, 80}, {"d", 81, 100}}}))));
        const auto& view = stage.find<TimelineView>("timelineView");
        const DrawList list = view.drawList();
        QCOMPARE(list.gaps.size(), 1U);
        QCOMPARE(list.gaps[0].texts.front(), "25.0 µs gap");
        QCOMPARE(list.gaps[0].box.left(), view.scale().xOf(us(40)));
        QVERIFY(toolTipAt(list, list.gaps[0].box.center(), {}).endsWith("between the end of b and the start of c"));
        stage.picture("timeline-gap");
    }

    void aGapBetweenLaunchesNamesItsCause() {
        const BothViews stage(twoLaunches());
        const DrawList list = stage.program.drawList();
        QCOMPARE(list.gaps.size(), 1U);
        QCOMPARE(list.gaps[0].texts.front(), "1.00 ms idle · sample");
        QVERIFY(toolTipOf(list.gaps[0].gap).contains("900.0 µs · sample\n90.0 µs · untraced host code"));
    }

    void theUnmeasuredTimeBetweenADesignsLaunchesIsNoGap() {
        const BothViews stage(recordingOf(shared(madeUpRun(sketch("a"), {{{"a", 0, 1}}, {{"a", 0, 1}}}))));
        for (const RowRange rows : stage.program.timeline().gapRows) {
            QVERIFY(gapsIn(stage.program.timeline(), rows, stage.program.scale(), 1).empty());
        }
        QCOMPARE(stage.program.timeline().gapRows.size(), 2U);
    }
};

HEDDLE_TEST(ColoursAndGapsTest)
#include "ColoursAndGapsTest.moc"
