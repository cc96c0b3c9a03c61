#include "tests/ui/timeline/PanelStage.h"
#include "ui/panels/buffers/BuffersPanel.h"
#include "ui/panels/buffers/LogPanel.h"

#include <QAbstractItemModelTester>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTableView>
#include <QTreeWidget>

#include <cmath>

using namespace heddle;
using namespace heddle::test;
using namespace heddle::ui;

namespace {

/// "input" is the same in every run. "x" is a wave whose elements from 100 on are multiplied by `gain`.
MadeUpRun waveRun(float gain) {
    std::vector<float> wave(256);
    for (std::size_t index = 0; index < wave.size(); ++index) {
        wave[index] = std::sin(static_cast<float>(index) / 20) * (index < 100 ? 1 : gain);
    }
    MadeUpRun run = madeUpRun(sketch("a"), {});
    run.buffers = {madeUpBuffer("x", wave), madeUpBuffer("input", {0.1F, 2, 3.9F})};
    return run;
}

QString cellOf(const QAbstractItemView& view, int row, int column) {
    return view.model()->index(row, column).data().toString();
}

QWidget* makeLog(ui::Session& session, ui::Runner& /*runner*/) {
    return ui::makeLogPanel(session.trace);
}

using BuffersStage = PanelStage<QWidget, ui::makeBuffersPanel>;
using LogStage = PanelStage<QWidget, makeLog>;

} // namespace

class BuffersTest : public QObject {
    Q_OBJECT

private slots:
    void emptyPanelsSayHowToFillThem() {
        QVERIFY(BuffersStage().words().contains("Press Run"));
        QVERIFY(LogStage().words().contains("printf"));
    }

    void changesFromTheBaselineAreMarkedAndFound() {
        const BuffersStage stage(withBaseline(waveRun(2), waveRun(1)));
        const auto& list = stage.find<QTreeWidget>("bufferList");
        QCOMPARE(cellOf(list, 0, 2), "changed");
        QCOMPARE(cellOf(list, 1, 2), "same");
        auto& table = stage.find<QTableView>("bufferTable");
        const QAbstractItemModelTester tester(table.model());
        QTest::mouseClick(&stage.find<QPushButton>("bufferNextChange"), Qt::LeftButton);
        QCOMPARE(table.currentIndex().row(), 100);
        QCOMPARE(cellOf(table, 100, 1).toFloat(), 2 * std::sin(5.0F));
        QCOMPARE(cellOf(table, 100, 2).toFloat(), std::sin(5.0F));
        QVERIFY(table.model()->index(100, 1).data(Qt::DecorationRole).isValid());
        QVERIFY(!table.model()->index(99, 1).data(Qt::DecorationRole).isValid());
        stage.picture("buffers");
    }

    void aClickShowsAnotherBufferAndTheSelectionLeadsBack() {
        BuffersStage stage(withBaseline(waveRun(2), waveRun(1)));
        auto& list = stage.find<QTreeWidget>("bufferList");
        QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.visualItemRect(list.topLevelItem(1)).center());
        const auto& table = stage.find<QTableView>("bufferTable");
        QCOMPARE(cellOf(table, 0, 1), "0.1");
        QVERIFY2(stage.words().contains("min 0.1 · max 3.9 · mean 2 · same as the baseline"),
                 qPrintable(stage.words()));
        stage.session.selection.select({.buffer = BufferName("x")});
        QCOMPARE(table.model()->rowCount(), 256);
    }

    void aLargeBufferSaysWhatTheTableLacks() {
        MadeUpRun run = madeUpRun(sketch("a"), {});
        run.buffers = {madeUpBuffer("x", std::vector<float>(100'000))};
        for (int bucket = 0; bucket < 2048; ++bucket) {
            run.buffers[0].buckets.push_back({-bucket % 37 * 1.0, bucket / 20 == 50 ? NAN : 1.0 * bucket / 10});
        }
        const BuffersStage stage(recordingOf(shared(run)));
        stage.panel->resize(1280, 200);
        stage.picture("buffers-large");
        QVERIFY(stage.words().contains("first 65536 elements"));
        auto& plot = stage.find<QWidget>("bufferPlot");
        QTest::mouseClick(&plot, Qt::LeftButton, {}, QPoint(plot.width() - 1, 20));
        QCOMPARE(stage.find<QTableView>("bufferTable").currentIndex().row(), 65535);
    }

    void theLogShowsEachLineAsPlainTextWithItsSource() {
        MadeUpRun run = madeUpRun(sketch("a"), {});
        run.log = {{LogSource::Kernel, "<b>one</b>\ntwo\n"}, {LogSource::HostNode, "x: 1, 2"}};
        LogStage stage(recordingOf(shared(run)));
        const auto& text = stage.find<QPlainTextEdit>("logText");
        QCOMPARE(text.toPlainText(), "kernel  <b>one</b>\nkernel  two\nhost    x: 1, 2");
        run.log = {{LogSource::Kernel, std::string(100'000, '\n')}};
        stage.session.trace.showRun(shared(run), true);
        QVERIFY(text.toPlainText().contains("95000 more lines"));
    }
};

HEDDLE_TEST(BuffersTest)
#include "BuffersTest.moc"
