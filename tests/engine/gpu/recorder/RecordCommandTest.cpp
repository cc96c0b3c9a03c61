#include "tests/engine/gpu/recorder/RecordRun.h"
#include "tests/support/Suite.h"

#include <QDir>

#include <unistd.h>

#include <csignal>

using namespace heddle;
using heddle::test::RecordRun;

class RecordCommandTest : public QObject {
    Q_OBJECT

    static QStringList shell(const QString& script) { return {"sh", "-c", script}; }
    static QStringList filesIn(const QString& folder) {
        return QDir(folder).entryList(QDir::AllEntries | QDir::NoDotAndDotDot);
    }

private slots:
    void streamsArgumentsAndStatusPassThrough() {
        RecordRun run;
        const QStringList command = shell("cat; echo \"$1\"; echo oops >&2; exit 7") + QStringList{"sh", "-o two"};
        run.start(command);
        run.process.write("typed\n");
        run.process.closeWriteChannel();
        QCOMPARE(run.finish(), 7);
        QCOMPARE(run.process.readAllStandardOutput(), "typed\n-o two\n");
        QCOMPARE(run.process.readAllStandardError(),
                 "oops\nheddle: recorded run.hrec: no process that Heddle could reach used CUDA\n");
        QCOMPARE(run.all<raw::RecordingBegan>(0).at(0).command.at(4), std::string("-o two"));
        QCOMPARE(run.all<raw::ProgramEnded>(0).at(0).status, 7U);
        QCOMPARE(filesIn(run.path(".")), (QStringList{"run.hrec", "tmp", "toolkit"}));
        QCOMPARE(filesIn(run.path("tmp")), QStringList());
    }

    void theProgramInheritsNoDescriptorAndNoBlockedSignal() {
        RecordRun run;
        const QString script = "ls /proc/self/fd; grep ^SigBlk /proc/self/status";
        QCOMPARE(run.run(shell(script)), 0);
        QProcess bare;
        bare.start("sh", {"-c", script});
        QVERIFY(bare.waitForFinished());
        QCOMPARE(run.process.readAllStandardOutput(), bare.readAllStandardOutput());
    }

    void aSignalGoesOnToTheProgram() {
        for (const int number : {SIGTERM, SIGHUP, SIGUSR1}) {
            RecordRun run;
            run.start(shell(QString("trap 'exit 42' %1; echo ready; while :; do sleep 0.01; done").arg(number)));
            QVERIFY(run.process.waitForReadyRead());
            kill(static_cast<pid_t>(run.process.processId()), number);
            QCOMPARE(run.finish(), 42);
        }
    }

    void aSignalToTheGroupComesOnce_data() {
        QTest::addColumn<QStringList>("prefix");
        QTest::newRow("in the group") << QStringList{};
        QTest::newRow("in a group of its own") << QStringList{"setsid"};
    }

    void aSignalToTheGroupComesOnce() {
        QFETCH(const QStringList, prefix);
        RecordRun run;
        run.process.setChildProcessModifier([] { setpgid(0, 0); });
        run.start(prefix + QStringList{test::mockProgram(), "signals"});
        QVERIFY(run.process.waitForReadyRead());
        // Real-time signals queue, so none hides behind another.
        const auto recorder = static_cast<pid_t>(run.process.processId());
        kill(-recorder, SIGRTMIN);
        kill(recorder, SIGRTMIN + 1);
        kill(recorder, SIGRTMIN + 2);
        QCOMPARE(run.finish(), 0);
        QCOMPARE(run.process.readAllStandardOutput(), "ready\n012");
    }

    void itDiesByTheSignalThatKilledTheProgram() {
        for (const int number : {SIGTERM, SIGSEGV, SIGKILL}) {
            RecordRun run;
            QCOMPARE(run.run(shell(QString("ulimit -c 0; kill -%1 $$").arg(number))), number);
            QCOMPARE(run.process.exitStatus(), QProcess::CrashExit);
            QCOMPARE(run.all<raw::ProgramEnded>(0).at(0).signal, static_cast<std::uint32_t>(number));
        }
    }

    void aMissingProgramLeavesTheOldRecordingAlone() {
        const RecordRun run;
        run.writeFile("old.hrec", "\x89HREC\r\n\x01precious");
        for (const char* file : {"old.hrec", "new.hrec"}) {
            QCOMPARE(run.runBeside({"-o", file, "--", "./absent"}),
                     "2 heddle: ./absent cannot be started: No such file or directory");
        }
        QCOMPARE(QFileInfo(run.path("old.hrec")).size(), 16);
        QCOMPARE(filesIn(run.path(".")), (QStringList{"old.hrec", "tmp", "toolkit"}));
    }

    void anUnwritableOutputIsRefusedBeforeTheProgramRuns() {
        const RecordRun run;
        QCOMPARE(run.runBeside({"-o", "no/run.hrec", "--", "touch", "ran"}),
                 "2 heddle: no/run.hrec: cannot be written: No such file or directory");
        QVERIFY(!QFile::exists(run.path("ran")));
    }

    void aFullDiskEndsTheRecordingButNotTheProgram() {
        const RecordRun run;
        QCOMPARE(run.runBeside({"-o", "/dev/full", "--", "touch", "ran"}),
                 "2 heddle: /dev/full: cannot be written: No space left on device. The recording ends here.");
        QVERIFY(QFile::exists(run.path("ran")));
    }

    void badUsageNamesItsCause() {
        const RecordRun run;
        const std::vector<std::pair<QStringList, QString>> cases{
            {{"--", "true"}, "name the recording"},
            {{"-o", "r"}, "name the program"},
            {{"-o"}, "-o needs a value"},
            {{"-o", "r", "--fast", "true"}, "--fast is not an option"},
            {{"-o", "r", "--trace", "some", "true"}, "not \"some\""},
            {{"-o", "r", "--launches", "0", "true"}, "--launches needs a whole number from 1"},
            {{"-o", "r", "--skip-launches", "-3", "true"}, "--skip-launches needs a whole number"},
            {{"--start", "r", "--stop", "r"}, "only one of"},
            {{"--start", "r"}, "r: no program is being recorded"}};
        for (const auto& [arguments, cause] : cases) {
            const QString outcome = run.runBeside(arguments);
            QVERIFY2(outcome.startsWith("2 heddle: ") && outcome.contains(cause), qPrintable(outcome));
        }
    }

    void oneFileTakesOneRecording() {
        RecordRun run;
        run.start(shell("echo ready; read line"), {"--trace", "off"});
        QVERIFY(run.process.waitForReadyRead());
        QCOMPARE(run.runBeside({"-o", "run.hrec", "true"}),
                 "2 heddle: run.hrec: another program is being recorded to it");
        QVERIFY(run.runBeside({"--start", "./run.hrec"}).contains("--trace off"));
    }

    void spoolsAreMergedInWholeRecordsAsTheyGrow() {
        RecordRun run;
        const auto text = [](char letter, std::size_t size) {
            return QByteArray::fromStdString(raw::encodeRecord(raw::Text{{1}, std::string(size, letter)}));
        };
        const QByteArray large = text('b', 5'000'000);
        run.writeFile("first", text('a', 10) + large.left(100));
        run.writeFile("rest", large.mid(100) + text('c', 10).left(5));
        run.start(shell(
            "F=$HEDDLE_RECORD_FOLDER; cp first $F/1.spool; read line; cat rest >>$F/1.spool; cp first $F/2.spool"));
        QTRY_COMPARE(run.all<raw::Text>().size(), 1U);
        run.process.write("\n");
        QCOMPARE(run.finish(), 0);
        QCOMPARE(run.all<raw::Text>().size(), 2U);
        QCOMPARE(run.all<raw::Text>().at(1).text.size(), 5'000'000U);
        QCOMPARE(run.all<raw::Text>(2).size(), 1U);
    }

    void anotherInjectedProfilerIsLeftInPlace() {
        RecordRun run;
        run.environment.insert("CUDA_INJECTION64_PATH", "theirs.so");
        QCOMPARE(run.run(shell("echo $CUDA_INJECTION64_PATH")), 0);
        QCOMPARE(run.process.readAllStandardOutput(), "theirs.so\n");
        QCOMPARE(run.all<raw::Notice>(0).at(0).kind, raw::NoticeKind::OtherProfiler);
    }
};

HEDDLE_TEST(RecordCommandTest)
#include "RecordCommandTest.moc"
