#include "engine/base/Error.h"
#include "engine/formats/OpenFile.h"
#include "engine/trace/Trace.h"
#include "tests/engine/gpu/recorder/RecordRun.h"
#include "tests/engine/protocol/SshServer.h"

#include <QDir>
#include <QRegularExpression>

#include <unistd.h>

#include <csignal>

namespace heddle::test {

/// Everything here is driven by a heddle that has no heddle-gpu of its own.
class RemoteRecordTest : public QObject {
    Q_OBJECT

    void start(QProcess& process, const QStringList& command, const QStringList& options = {}) const {
        m_server->start(process,
                        QStringList{"record", "--host", "gpubox", "-o", "run.hrec"} + options << "--" << command,
                        m_server->laptopHeddle());
    }

    Outcome record(const QStringList& command, const QStringList& options = {}) const {
        QProcess process;
        start(process, command, options);
        return outcomeOf(process);
    }

    QStringList withMockDriver() const {
        return {"--env", "CUDA_HOME=" + m_mock.environment.value("CUDA_HOME"), "--env",
                "LD_LIBRARY_PATH=" + m_mock.environment.value("LD_LIBRARY_PATH")};
    }

    static TracePointer traceIn(const QString& path) try {
        return std::get<TracePointer>(openFile(path.toStdString()));
    } catch (const Error&) {
        return std::make_shared<Trace>();
    }

    TracePointer arrived() const { return traceIn(m_server->local("run.hrec")); }
    bool hostIsTidy() const { return QDir(m_server->home("tmp")).isEmpty(); }

    std::optional<SshServer> m_server;
    RecordRun m_mock;

private slots:
    void initTestCase() {
        HEDDLE_NEEDS_GPU_PROGRAMS()
        if (!SshServer::missing().isEmpty()) {
            QSKIP(qPrintable(SshServer::missing()));
        }
        m_server.emplace();
    }

    void init() {
        m_server->reset();
        m_server->installRealPrograms();
    }

    void theCopiedRecorderRecordsAndTheFileArrivesHere() {
        QFile::remove(m_server->home(".local/bin/heddle-gpu"));
        QCOMPARE(m_server->heddle({"copy-to", "gpubox"}).status, 0);
        const Outcome outcome = record({mockProgram(), "profiler"}, withMockDriver());
        QVERIFY2(outcome.status == 0 && outcome.err.startsWith("heddle: recorded run.hrec"), outcome.transcript());
        QCOMPARE(arrived()->launches.size(), 6U);
        QVERIFY(arrived()->warnings.empty());
        QVERIFY(hostIsTidy());
    }

    void theRecordingCanTakeStandardOutput() {
        QProcess process;
        process.setStandardOutputFile(m_server->local("run.hrec"));
        m_server->start(process, {"record", "--host", "gpubox", "-o", "-", "--", "sh", "-c", "echo spoken"});
        const Outcome outcome = outcomeOf(process);
        QVERIFY2(outcome.status == 0 && outcome.err.contains("spoken\n"), outcome.transcript());
        const Outcome read = m_server->heddle({"info", "run.hrec"});
        QVERIFY2(read.status == 0 && read.err.isEmpty(), read.transcript());
    }

    void wordsStayTextAndStreamsAndStatusComeBack() {
        const QStringList words{"two words", "it's", "$HOME", "a;b", "`c`", "!\\\"", "", "line\nbreak", "*", "é"};
        QDir(m_server->home()).mkdir("my $dir");
        const Outcome outcome = record(
            QStringList{"sh", "-c", "printf '%s|' \"$@\"; echo \"$A in $PWD\" >&2; exit 7", "sh"} + words << "~/x",
            {"--folder", "~/my $dir", "--env", "A=b 'c'"});
        QCOMPARE(outcome.status, 7);
        QCOMPARE(outcome.out, words.join('|') + '|' + m_server->home("x") + '|');
        QVERIFY2(outcome.err.startsWith("b 'c' in " + m_server->home("my $dir")), outcome.transcript());
        QVERIFY(!m_server->sshCalls().contains("two words") && !m_server->sshCalls().contains("my $dir"));
    }

    void aMissingProgramOrFolderLeavesTheOldRecording() {
        writeFile(m_server->local("run.hrec"), "\x89HREC\r\n\1earlier");
        const Outcome program = record({"./absent"});
        QVERIFY2(program.status == 2 && program.err.contains("./absent cannot be started"), program.transcript());
        const Outcome folder = record({"sh"}, {"--folder", "nowhere"});
        QVERIFY2(folder.status == 2 && folder.err.contains("folder nowhere"), folder.transcript());
        QCOMPARE(contentsOf(m_server->local("run.hrec")), "\x89HREC\r\n\1earlier");
        QVERIFY(hostIsTidy());
    }

    void tracingIsStartedFromHere() {
        QProcess process;
        start(process, {mockProgram(), "endless"}, withMockDriver() << "--trace" << "manual");
        QTRY_VERIFY_WITH_TIMEOUT(!arrived()->launches.empty(), 30'000);
        QVERIFY(arrived()->spans.empty());
        QCOMPARE(m_server->heddle({"record", "--start", "run.hrec"}, m_server->laptopHeddle()).status, 0);
        QTRY_VERIFY_WITH_TIMEOUT(!arrived()->spans.empty(), 30'000);
        process.terminate();
        QVERIFY(process.waitForFinished());
        QCOMPARE(process.exitStatus(), QProcess::CrashExit);
        QVERIFY(hostIsTidy());
    }

    void controlCReachesTheProgramAndNotSsh() {
        QProcess process;
        process.setChildProcessModifier([] {
            setpgid(0, 0);
            std::signal(SIGINT, SIG_DFL);
        });
        start(process, {"sh", "-c", "trap 'echo bye; exit 5' INT; echo up; while :; do sleep 0.05; done"});
        QVERIFY(process.waitForReadyRead() && process.processId() > 0);
        kill(-static_cast<pid_t>(process.processId()), SIGINT);
        const Outcome outcome = outcomeOf(process);
        QVERIFY2(outcome.status == 5 && outcome.out == "up\nbye\n", outcome.transcript());
    }

    void aDroppedConnectionKeepsBothCopiesAndEndsTheProgram() {
        QProcess process;
        start(process, {mockProgram(), "endless"}, withMockDriver());
        QTRY_VERIFY_WITH_TIMEOUT(!arrived()->launches.empty(), 30'000);
        m_server->dropConnections();
        const Outcome outcome = outcomeOf(process);
        QVERIFY2(outcome.status == 3 && outcome.err.contains("connection to gpubox dropped"), outcome.transcript());
        const QString kept = QRegularExpression("recording as (.*)\\.\n").match(outcome.err).captured(1);
        QTRY_VERIFY_WITH_TIMEOUT(!QFile::exists(kept + ".control"), 30'000);
        QVERIFY(!arrived()->launches.empty());
        QVERIFY(contentsOf(kept).startsWith(contentsOf(m_server->local("run.hrec"))));
        QVERIFY(traceIn(kept)->launches.size() >= arrived()->launches.size());
    }

    void aFullDiskHereLeavesTheRecordingOnTheHost() {
        const Outcome outcome =
            m_server->heddle({"record", "--host", "gpubox", "-o", "/dev/full", "--", "sh", "-c", ":"});
        QVERIFY2(outcome.status == 2 && outcome.err.contains("the whole recording is on gpubox"), outcome.transcript());
        QVERIFY(!hostIsTidy());
    }

    void cleanupTestCase() { m_server.reset(); }
};

HEDDLE_TEST(RemoteRecordTest)

} // namespace heddle::test

#include "RemoteRecordTest.moc"
