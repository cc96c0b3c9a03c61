#include "tests/engine/formats/codegen/Programs.h"
#include "tests/engine/gpu/RequireGpu.h"
#include "tests/support/Suite.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <QTemporaryDir>

namespace heddle::test {

/// Runs the program that each lesson ends with. Each checks its own result, and exits with 1 if that is wrong.
class LessonProgramsTest : public QObject {
    Q_OBJECT

    /// The rules that a recording of the program breaks, notes aside.
    static QString rulesBrokenBy(const QString& program) {
        const QTemporaryDir folder;
        const QString recording = folder.filePath("run.hrec");
        const Outcome recorded = runHeddle({"record", "-o", recording, "--", programPath(program)});
        const Outcome checked = runHeddle({"check", "--json", recording});
        const QJsonValue findings = QJsonDocument::fromJson(checked.output.toUtf8())["findings"];
        if (!findings.isArray()) {
            return recorded.transcript + checked.transcript;
        }
        QStringList rules;
        for (const auto& finding : findings.toArray()) {
            if (finding.toObject()["severity"] != "note") {
                rules << finding.toObject()["rule"].toString();
            }
        }
        return rules.join(' ');
    }

private slots:
    void initTestCase() {
        HEDDLE_NEEDS_GPU(whyNoGpu());
        // The programs may have been built on another machine, so they take the CUDA runtime of this one.
        QStringList folders = qEnvironmentVariable("LD_LIBRARY_PATH").split(':', Qt::SkipEmptyParts);
        folders << QFileInfo(nvccPath()).canonicalPath() + "/../lib64";
        qputenv("LD_LIBRARY_PATH", folders.join(':').toUtf8());
    }

    void eachProgramComputesWhatItExpects_data() {
        QTest::addColumn<QString>("lesson");
        const QStringList lessons = QDir(resourcePath("lessons")).entryList(QDir::Dirs | QDir::NoDotAndDotDot);
        QVERIFY(!lessons.isEmpty());
        for (const QString& lesson : lessons) {
            QTest::newRow(qPrintable(lesson)) << lesson;
        }
    }

    void eachProgramComputesWhatItExpects() {
        QFETCH(const QString, lesson);
        const QString script = resourcePath("lessons/" + lesson + "/program.py");
        const Outcome run = QFile::exists(script) ? runProgram("python3", {script})
                                                  : runProgram(programPath("lesson-" + lesson + "-program"), {});
        if (run.errors.contains("No module named 'torch'")) {
            QSKIP("This program needs PyTorch.");
        }
        QVERIFY2(run.status == 0 && run.output.contains("expected"), qPrintable(run.transcript));
    }

    void onlyTheThirdBatchOfTheSnapshotsProgramGivesNan() {
        const Outcome run = runProgram(programPath("lesson-12-snapshot-program"), {});
        QVERIFY2(run.output.contains(QRegularExpression("1: loss = 1.00\n.*2: loss = 1.00\n.*3: loss = -?nan\n")),
                 qPrintable(run.transcript));
    }

    void theLifetimeBugReadsAnotherBufferWithNoError() {
        const Outcome run = runProgram(programPath("lesson-09-lifetimes-bug"), {});
        QVERIFY2(run.status == 1 && run.output.contains("out = 20, expected 2"), qPrintable(run.transcript));
    }

    void aRecordingShowsTheStalePointerAndItsCure() {
        QCOMPARE(rulesBrokenBy("lesson-09-lifetimes-bug"), "stale-pointer");
        QCOMPARE(rulesBrokenBy("lesson-09-lifetimes-program"), "");
    }
};

HEDDLE_TEST(LessonProgramsTest)

} // namespace heddle::test

#include "LessonProgramsTest.moc"
