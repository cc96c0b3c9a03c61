#include "engine/model/Edits.h"
#include "tests/engine/analysis/MadeUp.h"
#include "tests/support/Suite.h"
#include "tests/ui/panels/memory/Bench.h"
#include "ui/panels/memory/OwnerChart.h"

#include <QScrollBar>

namespace heddle::test {

/// The Lifetimes panel with no GPU, where owners are predicted.
class LifetimesTest : public QObject {
    Q_OBJECT

    ui::OwnerChart& chart() { return dynamic_cast<ui::OwnerChart&>(m_bench->widget("holderChart")); }

    QString steps() {
        QStringList labels;
        for (const History::Step& step : m_bench->history().steps()) {
            labels << QString::fromStdString(step.taken.label);
        }
        return labels.join(", ");
    }

    void openRecorded(const std::vector<JournalEntry>& journalEntries) {
        const RunPointer run = shared(madeUpRun(m_bench->session().document.get(), {}));
        m_bench->session().reset(recordingOf(run, {}, journalEntries), "made-up.hrec");
        m_bench->showPanel("lifetimes");
        m_bench->settle();
    }

    std::unique_ptr<MemoryBench> m_bench;

private slots:
    void initTestCase() {
        qputenv("CUDA_VISIBLE_DEVICES", "-1");
        m_bench = std::make_unique<MemoryBench>(QSize(1280, 720));
    }

    void cleanupTestCase() { m_bench.reset(); }

    void init() {
        m_bench->openExample("attachment-lifetimes");
        m_bench->showPanel("lifetimes");
        m_bench->set("sweeping", "true");
    }

    void aHeldLaunchIsTheLastOwnerOfADeletedBuffer() {
        MemoryBench& bench = *m_bench;
        QVERIFY(!bench.widget("letGo").isEnabled());
        bench.keepPicture("lifetimes-empty");
        bench.act("holdLaunch");
        QCOMPARE(chart().accessibleDescription(), "Predicted with no GPU");
        QCOMPARE(bench.ownersOf("scale", 1), "graph, executable graph, launch 1");
        bench.setArgument("scale", 0, "y");
        bench.selectBuffer("x");
        bench.key(Qt::Key_Delete);
        WindowDriver::waitUntil([&] { return bench.ownersOf("scale", 1) == "launch 1"; },
                                "the release of old attachments");
        bench.settle();
        QVERIFY(bench.textOf("whyAlive").startsWith("The deleted buffer x is alive in 1 attachment."));
        QVERIFY(bench.textOf("whyAlive").contains("Launch 1 is in flight"));
        bench.keepPicture("lifetimes-held");

        bench.act("letGo");
        QCOMPARE(steps(), "build, instantiate, launch 1, edit scale, update scale, release old, let go, launch 1 ends");
        bench.set("findAttachment", "x");
        QCOMPARE(chart().rows().size(), 1U);
        QCOMPARE(bench.textOf("whyAlive"),
                 "Nothing holds x any more.\nscale, version 1 was released: the launch was its last owner.");
        bench.keepPicture("lifetimes-released");
    }

    void withoutSweepingSupersededVersionsPileUp() {
        MemoryBench& bench = *m_bench;
        bench.set("sweeping", "false");
        bench.act("applyEdits");
        for (const char* gain : {"3", "4"}) {
            bench.setArgument("scale", 3, gain);
        }
        QTest::qWait(400);
        QCOMPARE(bench.ownersOf("scale", 1), "executable graph");
        QCOMPARE(bench.ownersOf("scale", 2), "executable graph");
        QVERIFY(bench.textOf("whyAlive").startsWith("scale is alive in 3 attachments."));
        QCOMPARE(bench.textOf("whyAlive").count("no longer uses it"), 2);
        bench.set("sweeping", "true");
        bench.awaitRelease("scale", 2);
        QCOMPARE(bench.history().steps().back().taken.kind, StepKind::ReleaseOld);
        bench.set("hideReleased", "true");
        QCOMPARE(chart().rows().size(), 2U);
        bench.set("hideReleased", "false");
    }

    void eachOwnerIsDestroyedAloneAndALaunchNeedsNoGraph() {
        MemoryBench& bench = *m_bench;
        bench.act("cloneDefinition");
        bench.destroy("graph");
        bench.act("lifetimesLaunch");
        QCOMPARE(bench.ownersOf("scale", 1), "executable graph, clone 1");
        bench.destroy("executable graph");
        QVERIFY(!bench.attachment("scale", 1).released);
        bench.destroy("clone 1");
        QVERIFY(bench.attachment("scale", 1).released);
        bench.act("lifetimesLaunch");
        QCOMPARE(bench.ownersOf("scale", 2), "graph, executable graph");
    }

    void aRowAndTheCanvasShareOneSelection() {
        MemoryBench& bench = *m_bench;
        bench.act("lifetimesLaunch");
        bench.click(*chart().viewport(), chart().rectOfRow(1).topLeft() + QPoint(40, 8));
        bench.settle();
        QCOMPARE(bench.session().selection.get().nodes, std::set{bench.node("fetch").id});
        QVERIFY(bench.textOf("whyAlive").startsWith("fetch, version 1 has 2 owners."));
        bench.selectBuffer("out");
        QVERIFY(bench.textOf("whyAlive").startsWith("out is alive in 2 attachments."));
    }

    void aRefusalSaysWhyAndLaunchesNothing() {
        MemoryBench& bench = *m_bench;
        bench.openExample("graph-memory");
        bench.showPanel("lifetimes");
        bench.act("cloneDefinition");
        QVERIFY(bench.textOf("benchNotice").contains("cannot clone a graph that has an alloc"));
        bench.session().document.edit("Break", [](Document& document, Graph& /*graph*/) { document.buffers.clear(); });
        bench.act("lifetimesLaunch");
        QVERIFY(bench.textOf("benchNotice").startsWith("Not run."));
        QCOMPARE(steps(), "build, instantiate");
    }

    void aRecordingShowsUntilTheFirstStepAndUpToItsDamage() {
        using std::chrono::seconds;
        openRecorded({{seconds(1), StepTaken{StepKind::Build, "build"}},
                      {seconds(1), AttachmentMade{{1}, NodeName("old"), 1}},
                      {seconds(2), Released{{7}}},
                      {seconds(3), AttachmentMade{{2}, NodeName("old"), 2}}});
        QCOMPARE(chart().accessibleDescription(), "Recorded on Made-up GPU");
        QCOMPARE(chart().rows().size(), 1U);
        QVERIFY(m_bench->textOf("benchNotice").contains("damaged"));
        QVERIFY(!m_bench->widget("destroyHolder").isEnabled());
        m_bench->act("applyEdits");
        QCOMPARE(chart().accessibleDescription(), "Predicted with no GPU");
        QCOMPARE(chart().rows().size(), 2U);
    }

    void tenThousandVersionsScrollAndZoom() {
        constexpr std::uint32_t count = 10'000;
        std::vector<JournalEntry> journalEntries{{{}, OwnerMade{{1}, OwnerKind::Graph}}};
        for (std::uint32_t version = 1; version <= count; ++version) {
            const Nanoseconds time = std::chrono::milliseconds(version);
            journalEntries.push_back({time, StepTaken{StepKind::Edit, "edit scale"}});
            journalEntries.push_back({time, AttachmentMade{{version}, NodeName("scale"), version}});
            journalEntries.push_back({time, Retained{{1}, {version}}});
            if (version > 1) {
                journalEntries.push_back({time, Dropped{{1}, {version - 1}}});
                journalEntries.push_back({time, Released{{version - 1}}});
            }
        }
        openRecorded(journalEntries);
        m_bench->selectNode("scale");
        QVERIFY(!chart().rectOfRow(count - 1).isEmpty() && chart().rectOfRow(0).isEmpty());
        QVERIFY(chart().xOf(std::chrono::milliseconds(1)) < 0);
        m_bench->keepPicture("lifetimes-many");
        chart().setFocus();
        m_bench->key(Qt::Key_F);
        QVERIFY(chart().xOf(std::chrono::milliseconds(1)) >= chart().gutter());
        QCOMPARE(chart().horizontalScrollBar()->maximum(), 0);
        m_bench->key(Qt::Key_W);
        QVERIFY(chart().horizontalScrollBar()->maximum() > 0);
    }
};

HEDDLE_TEST(LifetimesTest)

} // namespace heddle::test

#include "LifetimesTest.moc"
