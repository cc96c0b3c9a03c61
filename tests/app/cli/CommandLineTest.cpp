#include "engine/formats/hrec/RecordingFile.h"
#include "tests/app/cli/Program.h"
#include "tests/app/cli/SampleDocument.h"
#include "tests/engine/analysis/MadeUp.h"
#include "tests/support/Suite.h"

#include <csignal>

using namespace heddle;
using namespace heddle::test;

/// Runs the real program, with no display.
class CommandLineTest : public QObject {
    Q_OBJECT

    Outcome heddle(const QString& arguments, const QString& program = programPath("heddle")) const {
        return runIn(m_folder.path(), arguments, program);
    }

    void write(const QString& name, const QByteArray& bytes) const {
        QFile file(m_folder.filePath(name));
        QVERIFY(file.open(QIODevice::WriteOnly) && file.write(bytes) == bytes.size());
    }

    void writeSample(const QString& name, const char* text, const char* replacement) const {
        QVERIFY(QByteArray(sampleDocument).contains(text));
        write(name, QByteArray(sampleDocument).replace(text, replacement));
    }

    /// A copy of the program in a folder with no heddle-gpu, as in a build without a toolkit.
    QString copyProgramInto(const QString& folder) const {
        QDir(m_folder.path()).mkdir(folder);
        QString copy = m_folder.filePath(folder + "/heddle");
        QFile::copy(programPath("heddle"), copy);
        return copy;
    }

    /// The same, beside a heddle-gpu that notes its process id and never answers.
    QString copyProgramWithHungGpu() const {
        QString copy = copyProgramInto("hung");
        write("hung/heddle-gpu", "#!/bin/sh\necho $$ > pid.new && mv pid.new pid\nexec sleep 100\n");
        QFile::setPermissions(copy + "-gpu", QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
        QFile::remove(m_folder.filePath("pid"));
        return copy;
    }

    bool hungGpuIsGone() const {
        QFile file(m_folder.filePath("pid"));
        const int pid = file.open(QIODevice::ReadOnly) ? file.readAll().trimmed().toInt() : 0;
        return pid > 0 && kill(pid, 0) != 0;
    }

    QTemporaryDir m_folder;

private slots:
    void initTestCase() {
        write("sample.heddle", sampleDocument);
        writeSample("gain.heddle", "0.5]", "0.25]");
        writeSample("full.heddle", ", \"type\": \"programmatic\"", "");
        writeSample("cycle.heddle", "\"edges\": [", "\"edges\": [{\"from\": \"fetch\", \"to\": \"clear\"},");
        write("idle.heddle", "{\"heddle\": 1, \"nodes\": [{\"id\": \"idle\", \"kind\": \"empty\"}]}");
        const RunPointer baseline = shared(pipelineRun(EdgeType::Default));
        const RunPointer run = shared(pipelineRun(EdgeType::Programmatic));
        write("made-up.hrec", QByteArray::fromStdString(writeRecording(run, baseline)));
    }

    void everyCommandSaysThatARecordingLacksItsLastFrame() {
        const RunPointer run = shared(pipelineRun(EdgeType::Default));
        const std::string pinned = writeRecording(run, run);
        const std::size_t lastFrame = pinned.size() - writeRecording(run).size();
        write("cut.hrec", QByteArray::fromStdString(pinned.substr(0, pinned.size() - lastFrame)));
        for (const QString command : {"info", "check", "report"}) {
            const Outcome cut = heddle(command + " cut.hrec --json");
            QVERIFY2(cut.err.contains("cut short") && cut.json()["warnings"].toArray().size() == 1, cut.transcript());
            QCOMPARE(heddle(command + " made-up.hrec --json").json().value("warnings"), QJsonValue(QJsonArray()));
        }
        QCOMPARE(heddle("report cut.hrec --json").json().value("complete"), QJsonValue(false));
    }

    void versionAndHelpGoToStandardOutput() {
        QCOMPARE(heddle("--version").out, "heddle " HEDDLE_VERSION "\n");
        const Outcome help = heddle("run --help");
        QVERIFY(help.status == 0 && help.out.contains("--launches"));
    }

    void badUsageAndUnreadableFilesExitWith2_data() {
        QTest::addColumn<QString>("cause");
        QTest::newRow("info") << "FILE";
        QTest::newRow("info absent.heddle") << "absent.heddle";
        QTest::newRow("check damaged.heddle") << "damaged.heddle:17:";
        QTest::newRow("infp") << "infp";
        QTest::newRow("sample.heddle") << "no display";
        QTest::newRow("run sample.heddle --launches 0") << "--launches";
        QTest::newRow("run sample.heddle --plain") << "--streams";
        QTest::newRow("run sample.heddle --streams nope") << "no stream program called \"nope\"";
        QTest::newRow("run sample.heddle -o sample.heddle") << "is an input";
        QTest::newRow("run sample.heddle -o absent/run.hrec") << "cannot be written";
        QTest::newRow("report sample.heddle --definition nope") << "it has main";
        QTest::newRow("report made-up.hrec --run 3") << "it holds 2 runs";
        QTest::newRow("screenshot damaged.heddle -o a.png") << "damaged.heddle:17:";
        QTest::newRow("screenshot sample.heddle -o a.png --size big") << "--size";
        QTest::newRow("screenshot sample.heddle -o a.png --panel nope") << "--panel";
        QTest::newRow("screenshot made-up.hrec -o a.png --select nope") << "no node called";
        QTest::newRow("screenshot made-up.hrec -o a.png --select consume:produce") << "no edge called";
    }
    void badUsageAndUnreadableFilesExitWith2() {
        QFETCH(QString, cause);
        writeSample("damaged.heddle", "\"id\": \"first\",", "\"id\" \"first\",");
        const Outcome outcome = heddle(QTest::currentDataTag());
        QCOMPARE(outcome.status, 2);
        QCOMPARE(outcome.out, "");
        QVERIFY2(outcome.err.contains(cause), qPrintable(outcome.err));
    }

    void infoCountsADocument() {
        const QJsonObject info = heddle("info sample.heddle --json").json();
        QCOMPARE(info["nodes"], 6);
        QCOMPARE(info["edges"], 5);
        QCOMPARE(info["programmatic_edges"], 1);
        QCOMPARE(info["kinds"], (QJsonObject{{"kernel", 2}, {"memcpy", 1}, {"memset", 1}, {"alloc", 1}, {"free", 1}}));
        QCOMPARE(info["folded_nodes"], 6);
        QCOMPARE(info["launches"], 0);
        QVERIFY(heddle("info sample.heddle").out.contains("2 kernel, 1 memcpy"));
    }

    void infoCountsTheLastVersionAndEverySpan() {
        const QJsonObject info = heddle("info made-up.hrec --json").json();
        QCOMPARE(info["nodes"], 4);
        QCOMPARE(info["programmatic_edges"], 1);
        QCOMPARE(info["launches"], 2);
        QCOMPARE(info["kernels"], 6);
        QCOMPARE(info["memcpys"], 2);
        QCOMPARE(info["memsets"], 0);
        QCOMPARE(info["kernel_time_us"].toDouble(), (120 + 50 + 24) + (120 + 121 + 24));
    }

    void checkFailsOnlyForErrors() {
        QCOMPARE(heddle("check sample.heddle").status, 0);
        const Outcome outcome = heddle("check cycle.heddle --json");
        QCOMPARE(outcome.status, 1);
        const QJsonObject finding = outcome.json()["findings"].toArray().first().toObject();
        QCOMPARE(finding["rule"], "cycle");
        QCOMPARE(finding["severity"], "error");
        QVERIFY(finding["nodes"].toArray().contains("fetch") && !finding["message"].toString().isEmpty());
    }

    void checkCompilesTheSource() {
        writeSample("typo.heddle", "* gain;", "* gian;");
        const Outcome outcome = heddle("check typo.heddle --json");
        if (outcome.rules().contains("not-checked") && outcome.err.contains("not checked")) {
            QSKIP("There is no CUDA toolkit.");
        }
        QCOMPARE(outcome.status, 1);
        QVERIFY(outcome.rules().contains("compile-error") && outcome.out.contains("gian"));
    }

    void withoutAToolkitOnlyRunGivesUp() {
        const QString program = copyProgramInto("bare");
        const Outcome check = heddle("check sample.heddle --json", program);
        QCOMPARE(check.status, 0);
        QVERIFY(check.rules().contains("not-checked") && check.err.contains("toolkit"));
        QCOMPARE(heddle("diff sample.heddle gain.heddle --json", program).json()["route"], "node");
        QCOMPARE(heddle("run sample.heddle -o run.hrec", program).status, 3);
        QVERIFY(!QFile::exists(m_folder.filePath("run.hrec")));
        const Outcome refused = heddle("run cycle.heddle", program);
        QVERIFY(refused.status == 1 && refused.out.isEmpty() && refused.err.contains("[cycle]"));
    }

    void diffGivesTheUpdateMethodAndWhatChanged() {
        QCOMPARE(heddle("diff sample.heddle sample.heddle --json").json()["route"], "none");
        const QJsonObject edge = heddle("diff full.heddle sample.heddle --json").json();
        QCOMPARE(edge["route"], "instantiate");
        QVERIFY(edge["reasons"].toArray().first().toObject()["nodes"].toArray().contains("second"));
        const Outcome gain = heddle("diff sample.heddle gain.heddle");
        QCOMPARE(gain.status, 0);
        QVERIFY2(gain.out.contains("0.5 → 0.25") && gain.out.contains("Update method: node update"),
                 qPrintable(gain.out));
    }

    void reportOnADocumentHasMemoryButNoTimes() {
        const QJsonObject report = heddle("report sample.heddle --json").json();
        QCOMPARE(report["graph_memory_peak_bytes"], 256 * 4);
        QVERIFY(report["gpu_busy_us"].isNull());
        QCOMPARE(report["critical_path"], QJsonArray());
        QCOMPARE(report["overlaps"], QJsonArray());
    }

    void reportOnARecordingComparesWithItsBaseline() {
        const QJsonObject report = heddle("report made-up.hrec --json").json();
        QCOMPARE(report["critical_path"], (QJsonArray{"upload", "produce", "consume", "reduce"}));
        QCOMPARE(report["gpu_busy_us"].toDouble(), (82 + 120 + 50 + 24) + (82 + 141 + 24));
        QCOMPARE(report["matched_spans"], 8);
        QCOMPARE(report["unmatched_spans"], 0);
        const QJsonObject overlap = report["overlaps"].toArray().first().toObject();
        QVERIFY(overlap["from"] == "produce" && overlap["to"] == "consume");
        QCOMPARE(overlap["overlap_us"].toDouble(), 100);
        QCOMPARE(report["baseline"].toObject()["difference_us"].toDouble(), -30);
        const QString text = heddle("report made-up.hrec").out.simplified();
        QVERIFY2(text.contains("From To Overlap Work Waiting After Trigger produce consume 100.0 µs 30.0 µs 70.0 µs"),
                 qPrintable(text));
        QVERIFY(!text.contains("Idle"));
        const QJsonObject slowest = heddle("report made-up.hrec --launch slowest --compare made-up.hrec --json").json();
        QCOMPARE(slowest["launch"], 1);
        QCOMPARE(slowest["comparison"]["launch"]["difference_us"].toDouble(-1), 0);
        QCOMPARE(heddle("report made-up.hrec --run 1 --json").json()["overlaps"], QJsonArray());
    }

    void aRealRecordingShowsTheWorkThatItsKernelsWereWrittenToOverlap() {
        QVERIFY(QFile::copy(resourcePath("examples/pdl-overlap.hrec"), m_folder.filePath("real.hrec")));
        const QJsonObject report = heddle("report real.hrec --json").json();
        const QJsonObject overlap = report["overlaps"].toArray().at(0).toObject();
        QVERIFY(std::abs(overlap["trigger_us"].toDouble() - 20) < 3);
        QVERIFY(std::abs(overlap["work_us"].toDouble() - 30) < 3);
        QVERIFY(report["baseline"].toObject()["difference_us"].toDouble() < -25);
        QCOMPARE(report["unmatched_spans"], 0);
    }

    void aRunPastItsTimeLimitIsEnded() {
        const Outcome outcome = heddle("run idle.heddle --timeout 2", copyProgramWithHungGpu());
        QVERIFY2(outcome.status == 1 && outcome.err.contains("time limit of 2 s"), qPrintable(outcome.err));
        QVERIFY(hungGpuIsGone());
    }

    void interruptingARunLeavesNoProcess() {
        QProcess process;
        startIn(m_folder.path(), process, "run idle.heddle", copyProgramWithHungGpu());
        QTRY_VERIFY_WITH_TIMEOUT(QFile::exists(m_folder.filePath("pid")), 20'000);
        QVERIFY(process.processId() > 0);
        kill(static_cast<pid_t>(process.processId()), SIGTERM);
        QVERIFY(process.waitForFinished(5000));
        QCOMPARE(process.exitCode(), 130);
        QVERIFY(hungGpuIsGone());
    }

    void screenshotsHaveTheSizeAndThemeAskedFor() {
        const Outcome dark = heddle("screenshot made-up.hrec -o dark.png --select produce:consume");
        QVERIFY2(dark.status == 0 && dark.out.isEmpty() && dark.err.isEmpty(), qPrintable(dark.err));
        QCOMPARE(heddle("screenshot sample.heddle -o light.png --theme light --size 1280x720 --panel source").status,
                 0);
        const QImage darkImage(m_folder.filePath("dark.png"));
        const QImage lightImage(m_folder.filePath("light.png"));
        QCOMPARE(darkImage.size(), QSize(1600, 1000));
        QCOMPARE(lightImage.size(), QSize(1280, 720));
        QVERIFY(darkImage.pixelColor(2, 2).lightnessF() < 0.3 && lightImage.pixelColor(2, 2).lightnessF() > 0.7);
    }
};

HEDDLE_TEST(CommandLineTest)
#include "CommandLineTest.moc"
