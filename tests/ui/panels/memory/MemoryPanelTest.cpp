#include "engine/trace/Run.h"
#include "tests/engine/analysis/MadeUp.h"
#include "tests/support/Suite.h"
#include "tests/ui/panels/memory/Bench.h"
#include "tests/ui/panels/memory/Scripted.h"
#include "ui/panels/memory/CounterChart.h"
#include "ui/panels/memory/PlanChart.h"
#include "ui/panels/memory/SizeText.h"

#include <QTreeWidget>

namespace heddle::test {

/// The Memory panel with no GPU: the plan, and recordings.
class MemoryPanelTest : public QObject {
    Q_OBJECT

    template <class Widget>
    Widget& shown(const QString& name) {
        return dynamic_cast<Widget&>(m_bench->widget(name));
    }

    std::unique_ptr<MemoryBench> m_bench;

private slots:
    void initTestCase() {
        qputenv("CUDA_VISIBLE_DEVICES", "-1");
        m_bench = std::make_unique<MemoryBench>(QSize(1280, 720));
    }

    void cleanupTestCase() { m_bench.reset(); }

    void init() {
        m_bench->openExample("graph-memory");
        m_bench->showPanel("memory");
        m_bench->settle();
    }

    void thePlanShowsFirstAndItsEdgesAreOneUndoStep() {
        MemoryBench& bench = *m_bench;
        QCOMPARE(bench.textOf("predictedPeak"), "144.8 MiB");
        QCOMPARE(bench.textOf("measuredPeak"), "–");
        QCOMPARE(shown<ui::PlanChart>("planChart").sharingText(1), "no other");
        QVERIFY(!bench.widget("trim").isEnabled() && !bench.widget("memoryLaunch").isEnabled());
        bench.keepPicture("plan");
        bench.act("lowerPeakFully");
        QCOMPARE(bench.textOf("predictedPeak"), "48.8 MiB");
        QCOMPARE(shown<ui::PlanChart>("planChart").sharingText(1), "b, c");
        bench.keepPicture("plan-chained");
        bench.act("undo");
        bench.act("lowerPeak");
        QCOMPARE(bench.textOf("predictedPeak"), "96.8 MiB");
    }

    void aRowOfThePlanSelectsItsNodes() {
        auto& chart = shown<ui::PlanChart>("planChart");
        m_bench->click(*chart.viewport(), chart.rectOfRow(2).center());
        QCOMPARE(m_bench->session().selection.get().nodes,
                 (std::set{m_bench->node("alloc_b").id, m_bench->node("free_b").id}));
    }

    void aRecordingIsPlottedExplainedAndSetBesideThePlan() {
        MemoryBench& bench = *m_bench;
        Scripted script;
        script.launch().escape(1).sample(graphMemory, 160, 160, 160).step(StepKind::Refused, {}, {1});
        script.free(graphMemory, 1).launch().escape(2);
        const RunPointer run = shared(madeUpRun(bench.session().document.get(), {}));
        bench.session().reset(recordingOf(run, {}, script.history.journalEntries()), "made-up.hrec");
        bench.showPanel("memory");
        bench.settle();
        QCOMPARE(bench.widget("counterChart").accessibleDescription(), "Recorded on Made-up GPU");
        QVERIFY(bench.textOf("memoryNotes").contains("3. Relaunch refused\nresult is still allocated"));
        bench.showPage("Allocations");
        const auto& list = shown<QTreeWidget>("allocationList");
        QCOMPARE(list.topLevelItem(0)->text(2), "launch 2");
        QCOMPARE(list.topLevelItem(1)->text(2), "launch 1 · freed by hand");
        QVERIFY(!bench.widget("freeAllocation").isEnabled());
        bench.keepPicture("allocations");
        bench.showPage("Plan");
        QCOMPARE(bench.textOf("measuredPeak"), "160 MiB");
        QCOMPARE(bench.textOf("measuredWhen"), "recorded, step 4");
        bench.act("lowerPeak");
        QCOMPARE(bench.textOf("measuredWhen"), "recorded, edited since");
    }

    void theExamplesOpenWithTheirRecordingsExplained() {
        MemoryBench& bench = *m_bench;
        const auto open = [&](const QString& example) {
            bench.session().files.open(resourcePath("examples/" + example + ".heddle"));
            bench.settle();
            return bench.workbench().readProblem().isEmpty() && !bench.session().trace.runIsStale();
        };
        QVERIFY(open("graph-memory"));
        QVERIFY(bench.widget("counterChart").accessibleDescription().startsWith("Recorded on NVIDIA"));
        for (const char* note :
             {"32 MiB steps", "Free nodes do not lower", "Relaunch refused", "outlives its executable"}) {
            QVERIFY2(bench.textOf("memoryNotes").contains(note), note);
        }
        QVERIFY(open("memory-pools"));
        QVERIFY(bench.textOf("memoryNotes").contains("Kept under the threshold"));
        QVERIFY(open("attachment-lifetimes"));
        bench.showPanel("lifetimes");
        bench.selectBuffer("x");
        QVERIFY(bench.textOf("whyAlive").endsWith("was released: the launch was its last owner."));
    }

    void aRecordedProgramIsExplainedAndOffersNoSteps() {
        MemoryBench& bench = *m_bench;
        bench.session().files.open(resourcePath("../tests/data/faults/auto-free-leak.hrec"));
        bench.settle();
        bench.showPanel("memory");
        QVERIFY(bench.textOf("memoryNotes").contains("It outlives its executable"));
        QVERIFY(!bench.window().findChild<QWidget*>("trim")->isVisible());
        bench.session().files.open(resourcePath("../tests/data/workloads/features.hrec"));
        bench.settle();
        bench.showPanel("lifetimes");
        QVERIFY(bench.widget("holderChart").accessibleDescription().startsWith("Owners inferred"));
        QVERIFY(!bench.window().findChild<QWidget*>("holdLaunch")->isVisible());
    }

    void bothPanelsShareOneAxis() {
        MemoryBench& bench = *m_bench;
        Scripted script;
        script.add(AttachmentMade{{1}, NodeName("work_a"), 1}).launch().sample(graphMemory, 32, 32, 32);
        script.launch().launch().launch().launch().launch().launch();
        const RunPointer run = shared(madeUpRun(bench.session().document.get(), {}));
        bench.session().reset(recordingOf(run, {}, script.history.journalEntries()), "made-up.hrec");
        bench.showPanel("memory");
        bench.settle();
        auto& counters = shown<ui::StepChart>("counterChart");
        const double before = counters.xOf(std::chrono::seconds(3));
        counters.setFocus();
        bench.key(Qt::Key_W);
        const double zoomed = counters.xOf(std::chrono::seconds(3));
        QVERIFY(zoomed != before);
        bench.showPanel("lifetimes");
        QCOMPARE(shown<ui::StepChart>("holderChart").xOf(std::chrono::seconds(3)), zoomed);
    }

    void sizesAreReadAsWrittenOrRefused() {
        for (const auto& [text, bytes] : {std::pair<const char*, std::uint64_t>{"4096", 4096},
                                          {" 48 MiB ", 50331648},
                                          {"1.5g", 1610612736},
                                          {"2 kb", 2048},
                                          {"max", UINT64_MAX}}) {
            QCOMPARE(ui::parseSize(text).value().value, bytes);
        }
        for (const char* text : {"", "-1", "1.5", "MiB", "1e9", "4 parsecs", "99999999999999999999 TiB"}) {
            QVERIFY2(!ui::parseSize(text), text);
        }
        QCOMPARE(ui::exactSizeText({1536}), "1.5 KiB");
        QCOMPARE(ui::exactSizeText({1537}), "1537 B");
    }
};

HEDDLE_TEST(MemoryPanelTest)

} // namespace heddle::test

#include "MemoryPanelTest.moc"
