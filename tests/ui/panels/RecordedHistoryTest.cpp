#include "tests/ui/panels/Workplace.h"
#include "tests/ui/panels/profile/Server.h"
#include "ui/panels/memory/LifetimesPanel.h"
#include "ui/panels/memory/MemoryPanel.h"

#include <QTabBar>
#include <QTextBrowser>

namespace heddle::test {
namespace {

struct HistoryStage : Workplace {
    ui::StepAxis steps{runner.workbench(), nullptr};
    std::unique_ptr<QWidget> panel;

    HistoryStage(QWidget* (*make)(ui::Session&, ui::Runner&, ui::StepAxis&), const QString& example)
        : panel(make(session, runner, steps)) {
        learnThatThereIsNoGpu();
        open(example);
        present(*panel, {1200, 360});
    }

    void turnScaleAwayFromX() {
        session.document.edit("Edit", [](Document& /*document*/, Graph& graph) {
            std::get<Kernel>(editNode(graph, graph.find(NodeName("scale"))->id).operation).arguments[0] = pointer("y");
        });
    }

    bool says(const QString& words) const {
        const QLabel* notice = findShown<QLabel>(*panel, "historyNotice");
        return notice != nullptr && notice->text().contains(words);
    }
};

} // namespace

/// The Lifetimes and Memory panels with a recording on show, and no GPU.
class RecordedHistoryTest : public QObject {
    Q_OBJECT

private slots:
    void anEditAndAStepEachSayWhatBecameOfTheRecording() {
        HistoryStage stage(ui::makeLifetimesPanel, "attachment-lifetimes.heddle");
        const std::size_t recorded = stage.runner.workbench().history().steps().size();
        QVERIFY(!stage.says(""));
        stage.turnScaleAwayFromX();
        QTRY_VERIFY(stage.says("recorded before your last edit"));
        press(*stage.panel, "cloneDefinition");
        QTRY_VERIFY_WITH_TIMEOUT(stage.says("in place of the recorded one"), 60'000);
        keepPicture(*stage.panel, "replaced");
        press(*stage.panel, "showRecording");
        QCOMPARE(stage.runner.workbench().history().steps().size(), recorded);
    }

    void anEditContinuesALaunchThatTheRecordingHolds() {
        HistoryStage stage(ui::makeLifetimesPanel, "attachment-lifetimes.heddle");
        ui::Workbench& workbench = stage.runner.workbench();
        press(*stage.panel, "holdLaunch");
        Workplace::await([&] { return workbench.holdsLaunch(); });
        workbench.showRecorded(std::vector(workbench.history().journalEntries()));
        stage.turnScaleAwayFromX();
        stage.session.document.edit("Delete", [](Document& document, Graph& /*graph*/) {
            std::erase_if(document.buffers, [](const Buffer& buffer) { return buffer.name.text == "x"; });
        });
        const auto answer = [&] { return shown<QTextBrowser>(*stage.panel, "whyAlive").toPlainText(); };
        QTRY_VERIFY(workbench.history().steps().back().taken.kind == StepKind::ReleaseOld);
        QTRY_VERIFY2(answer().startsWith("The deleted buffer x is alive in 1 attachment."), qPrintable(answer()));
        QVERIFY2(answer().contains("in flight") && !answer().contains("executable graph"), qPrintable(answer()));
        QVERIFY(stage.says("predicted"));
    }

    void aRecordingWithoutUserObjectsIsNotSaidToBeForeign() {
        HistoryStage stage(ui::makeLifetimesPanel, "llama-decode.hrec");
        const auto says = [&](const QString& words) {
            return std::ranges::any_of(stage.panel->findChildren<QLabel*>(), [&](const QLabel* label) {
                return label->isVisible() && label->text().contains(words);
            });
        };
        QTRY_VERIFY(says("never called cudaUserObjectCreate"));
        Trace imported = madeUpChain(3);
        seal(imported);
        stage.session.reset(std::make_shared<const Trace>(std::move(imported)));
        QTRY_VERIFY(says("Record the program with Heddle"));
    }

    void aThresholdCanBeTriedWithNoGpu() {
        HistoryStage stage(ui::makeMemoryPanel, "memory-pools.heddle");
        pick(*stage.panel, "memorySource", "Pool 1");
        shown<QTabBar>(*stage.panel, "memoryPages").setCurrentIndex(2);
        enter(*stage.panel, "releaseThreshold", "max");
        keepPicture(*stage.panel, "threshold");
        const QString prediction = labelText(*stage.panel, "thresholdPrediction");
        QVERIFY2(prediction.startsWith("Predicted: a synchronisation would keep all"), qPrintable(prediction));
        enter(*stage.panel, "releaseThreshold", "1 MiB");
        QVERIFY(labelText(*stage.panel, "thresholdPrediction").contains("would give back"));
        QCOMPARE(stage.runner.workbench().origin(), ui::Workbench::Origin::Recorded);
    }
};

HEDDLE_TEST(RecordedHistoryTest)

} // namespace heddle::test

#include "RecordedHistoryTest.moc"
