#include "tests/engine/gpu/RequireGpu.h"
#include "tests/ui/panels/snapshot/SnapshotDriver.h"

#include <QTreeWidget>

namespace heddle::test {

class RunSnapshotTest : public QObject {
    Q_OBJECT

    static const Run& runOnce(SnapshotDriver& driver) {
        const RunPointer before = driver.session().trace.run();
        driver.press("run");
        driver.settle();
        qInfo("%s", qPrintable(driver.toast()));
        return driver.session().trace.run() != before ? *driver.session().trace.run()
                                                      : throw std::runtime_error("Nothing ran.");
    }

private slots:
    void initTestCase() {
        SnapshotDriver driver;
        driver.window().runner().probe();
        driver.settle();
        HEDDLE_NEEDS_GPU(driver.window().runner().gpu().unavailableReason())
    }

    void theExampleLeadsToItsNanAndShowsItsTensors() {
        SnapshotDriver driver;
        driver.open(resourcePath("examples/snapshot.heddle"));
        QVERIFY(runOnce(driver).replay->verdict == ReplayVerdict::Same);
        driver.showPanel("snapshot");
        driver.press("snapshot.first-nan");
        QTRY_VERIFY_WITH_TIMEOUT(driver.text("snapshot.answer").startsWith("n1 writes 1 infinite value into buffer3"),
                                 20'000);
        QCOMPARE(*driver.session().selection.get().nodes.begin(), driver.node("n1").id);
        QTRY_COMPARE(driver.find<QTreeWidget>("snapshot.tensors").topLevelItemCount(), 2);
        QVERIFY(driver.text("tensorStatistics").contains("1 not finite"));
        driver.photograph("nan");

        driver.press("snapshot.tensorSettings");
        driver.setField("field.columns", "128");
        driver.selectRange(1, 1);
        driver.press("snapshot.runTo");
        driver.settle();
        QVERIFY(driver.widget("tensorImage").isVisible());
        driver.photograph("image");
    }

    void aFusedNormMatchesTheLogitsAndIsMeasured() {
        const QString folder = qEnvironmentVariable("HEDDLE_SNAPSHOTS");
        if (folder.isEmpty()) {
            QSKIP("HEDDLE_SNAPSHOTS does not name the output of snapshot-workloads.");
        }
        SnapshotDriver driver;
        driver.open(folder + "/decode.heddle");
        QVERIFY(runOnce(driver).replay->verdict == ReplayVerdict::Same);
        QVERIFY(driver.session().trace.baseline() == driver.session().trace.run());
        driver.typeRmsNorm();
        driver.showPanel("code");
        driver.clickRow("code.table", "LlamaRMSNorm.forward");
        QVERIFY(driver.replaceWithRmsNorm().startsWith("33 launches."));
        const Run& fused = runOnce(driver);
        driver.showPanel("snapshot");
        qInfo("%s", qPrintable(driver.text("snapshot.verdict")));
        driver.photograph("fused");
        driver.showPanel("timeline");
        driver.photograph("fused-timeline");
        if (const QString pictures = qEnvironmentVariable("HEDDLE_PICTURES"); !pictures.isEmpty()) {
            QVERIFY(driver.session().files.saveRecording(pictures + "/decode-fused.hrec"));
        }
        QVERIFY(fused.replay->isEdited && fused.replay->poisoned > 600);
        QVERIFY(fused.replay->verdict <= ReplayVerdict::WithinTolerance);
        QVERIFY(fused.launch(0).spans.size() == 757 - 33 * 7 && !fused.totals.empty());

        // The control: a wrong epsilon shows in the logits.
        driver.press("undo");
        driver.showPanel("code");
        runOnce(driver);
        driver.clickRow("code.table", "LlamaRMSNorm.forward");
        driver.replaceWithRmsNorm("2048, 0.5");
        QVERIFY(runOnce(driver).replay->verdict == ReplayVerdict::Differs);
    }
};

HEDDLE_TEST(RunSnapshotTest)

} // namespace heddle::test

#include "RunSnapshotTest.moc"
