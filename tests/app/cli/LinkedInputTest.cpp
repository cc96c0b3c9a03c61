#include "engine/formats/heddle/DocumentFile.h"
#include "engine/formats/hrec/RecordingFile.h"
#include "tests/app/cli/LinkedProject.h"
#include "tests/app/cli/Program.h"
#include "tests/engine/analysis/MadeUp.h"

namespace heddle::test {

/// Linked files, --set and --sweep, as far as they go without a GPU.
class LinkedInputTest : public QObject {
    Q_OBJECT

    Outcome heddle(const QString& arguments) const { return runIn(m_project->path({}), arguments); }

    std::optional<LinkedProject> m_project;

private slots:
    void init() { m_project.emplace(); }

    void badUsageNamesTheCause_data() {
        QTest::addColumn<QString>("cause");
        QTest::newRow("info scale.heddle --set M=1") << "no constant called \"M\"; it has ";
        QTest::newRow("check --set N scale.heddle") << "is not NAME=VALUE";
        QTest::newRow("check scale.heddle --set T=0")
            << "Constant B: \"ceil(N / T)\" cannot be computed: it divides by zero";
        QTest::newRow("report scale.heddle --set N=Q") << "no constant called Q";
        QTest::newRow("report scale.heddle --set N=2.5") << "of buffer x";
        QTest::newRow("screenshot scale.heddle -o a.png --set M=1") << "no constant called";
        QTest::newRow("run scale.heddle --save z=z.npy") << "no buffer called \"z\"; it has x, y";
        QTest::newRow("run scale.heddle --save y=scale.cu") << "is an input";
        QTest::newRow("run scale.heddle --save-all scale.cu") << "cannot be made";
        QTest::newRow("run scale.heddle --sweep M=1:2") << "no constant called";
        QTest::newRow("run scale.heddle --sweep N=64") << "FROM:TO";
        QTest::newRow("run scale.heddle --sweep N=1:9999:1") << "1000 at most";
        QTest::newRow("run scale.heddle --sweep N=32:64 -o a.hrec") << "excludes";
    }
    void badUsageNamesTheCause() {
        QFETCH(QString, cause);
        const Outcome outcome = heddle(QTest::currentDataTag());
        QVERIFY2(outcome.status == 2 && outcome.out.isEmpty() && outcome.err.contains(cause), outcome.transcript());
    }

    void anErrorInAHeaderIsReportedWithItsFileAndLine() {
        const Outcome good = heddle("check scale.heddle --json");
        if (good.err.contains("not checked")) {
            QSKIP("There is no CUDA toolkit.");
        }
        QVERIFY2(good.status == 0 && good.rules().isEmpty(), good.transcript());
        m_project->replace("include/gain.cuh", "= 2;", "= two;");
        const Outcome bad = heddle("check scale.heddle --json");
        const QJsonObject finding = bad.json()["findings"].toArray().at(0).toObject();
        QVERIFY2(bad.status == 1 && finding["file"] == "include/gain.cuh" && finding["line"] == 2, bad.transcript());
    }

    void aMissingFileIsNamed() {
        QVERIFY(QFile::remove(m_project->path("scale.cu")));
        const Outcome outcome = heddle("run scale.heddle");
        QVERIFY2(outcome.status == 1 && outcome.err.contains("scale.cu") && outcome.err.contains("No such file"),
                 outcome.transcript());
    }

    void aNpyFileOfTheWrongTypeIsNamed() {
        QVERIFY(QFile::copy(resourcePath("examples/layer-norm/input.npy"), m_project->path("half.npy")));
        m_project->replace("scale.heddle", "\"pattern\": \"ramp\"", "\"file\": \"half.npy\"");
        const Outcome outcome = heddle("check scale.heddle");
        QVERIFY2(outcome.status == 1 && outcome.out.contains("half.npy does not suit buffer x"), outcome.transcript());
    }

    void filesOutsideTheFolderWaitForConsent() {
        m_project->write("../x.bin", rampBytes(1024, 1, 0));
        m_project->replace("scale.heddle", "\"pattern\": \"ramp\"", "\"file\": \"../x.bin\"");
        const Outcome refused = heddle("check scale.heddle");
        QVERIFY2(refused.status == 1 && refused.err.contains("--allow-outside"), refused.transcript());
        QCOMPARE(heddle("check scale.heddle --allow-outside").status, 0);
    }

    void setChangesOnlyTheNewSideOfADiff() {
        const Outcome outcome = heddle("diff --set T=128 scale.heddle scale.heddle --set N=1024");
        QVERIFY2(outcome.out.contains("Update method: node update") && outcome.out.contains("128"),
                 outcome.transcript());
        QCOMPARE(heddle("check scale.heddle --set T=2048").status, 1);
    }

    void aSweepMarksTheValuesThatTheRulesRefuse() {
        const Outcome outcome = heddle("run scale.heddle --sweep T=0:4096:2048 --json");
        const QJsonArray points = outcome.json()["points"].toArray();
        QVERIFY2(outcome.status == 1 && points.size() == 3, outcome.transcript());
        QVERIFY(points[0].toObject()["problem"].toString().contains("divides by zero"));
        QCOMPARE(points[1].toObject()["value"], 2048);
        QVERIFY(points[1].toObject()["median_us"].isNull() && points[1].toObject()["problem"].isString());
        QVERIFY(heddle("run scale.heddle --sweep T=2048:4096:x2").out.contains("not run"));
    }

    void aReportGivesTheReferenceVerdict() {
        Document document = sketch("a");
        document.buffers = {{.name = BufferName("y"), .count = 4, .columns = 2, .reference = "y.npy"}};
        MadeUpRun run = madeUpRun(document, {}, {10});
        run.started.document = writeDocument(document);
        run.buffers = {madeUpBuffer("y", {1, 2, 3, 4})};
        run.buffers[0].reference = {.mismatches = 1, .worstIndex = 2, .worstError = 0.4, .actual = 3, .expected = 5};
        m_project->write("run.hrec", QByteArray::fromStdString(writeRecording(shared(run))));
        const Outcome text = heddle("report run.hrec");
        QVERIFY2(text.out.contains("differs from y.npy in 1 of 4 elements; the worst is [1, 0]: 3, not 5"),
                 text.transcript());
        const QJsonObject buffer = heddle("report run.hrec --json").json()["buffers"].toArray().at(0).toObject();
        QCOMPARE(buffer["reference"].toObject()["agrees"], false);
        QCOMPARE(heddle("report run.hrec --set N=1").status, 2);
    }
};

HEDDLE_TEST(LinkedInputTest)

} // namespace heddle::test

#include "LinkedInputTest.moc"
