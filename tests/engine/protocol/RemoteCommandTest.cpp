#include "engine/formats/hrec/RecordingFile.h"
#include "engine/protocol/Link.h"
#include "engine/protocol/Ssh.h"
#include "tests/app/cli/SampleDocument.h"
#include "tests/engine/protocol/SshServer.h"

#include <QDir>

namespace heddle::test {

class RemoteCommandTest : public QObject {
    Q_OBJECT

    static bool says(const Outcome& outcome, int status, const QString& words) {
        const bool does = outcome.status == status && outcome.err.contains(words);
        if (!does) {
            qWarning("%s", outcome.transcript().constData());
        }
        return does;
    }

    std::optional<SshServer> m_server;

private slots:
    void initTestCase() {
        if (!SshServer::missing().isEmpty()) {
            QSKIP(qPrintable(SshServer::missing()));
        }
        m_server.emplace();
    }

    void init() {
        m_server->reset();
        writeFile(m_server->local("sample.heddle"), sampleDocument);
        writeFile(m_server->local("idle.heddle"), R"({"heddle": 1, "nodes": [{"id": "idle", "kind": "empty"}]})");
    }

    void onlyANameIsAHost() {
        for (const char* name : {"gpubox", "me@gpu-7.example", "ssh://me@[::1]:2222", "me+lab@10.0.0.7"}) {
            QCOMPARE(SshHost(name).name(), name);
        }
        for (const char* name : {"", "-v", "gpubox -p 22", "me@-v", "ssh://-v", "a;b", "$HOME", "`a`", "a\nb", "a'b"}) {
            QVERIFY_THROWS_EXCEPTION(Error, SshHost{name});
        }
        QVERIFY(says(m_server->heddle({"run", "idle.heddle", "--host=-v"}), 2, "is not a host"));
        QVERIFY(says(m_server->heddle({"record", "--host", "a b", "-o", "x.hrec", "--", "true"}), 2, "is not a host"));
        QVERIFY(says(m_server->heddle({"--host", "gpubox", "run", "idle.heddle"}), 2, "after the subcommand"));
        QCOMPARE(m_server->sshCalls(), "");
    }

    void aHostNeverComesFromAFile() {
        writeFile(m_server->local("host.heddle"), R"({"heddle": 1, "host": "gpubox"})");
        QVERIFY(says(m_server->heddle({"run", "host.heddle"}), 2, "host"));
        QCOMPARE(m_server->sshCalls(), "");
    }

    void eachWayOfNotGettingInHasItsMessage_data() {
        QTest::addColumn<QString>("host");
        QTest::addColumn<QString>("words");
        QTest::addRow("login") << "stranger" << "stranger refused the login";
        QTest::addRow("key") << "impostor" << "The key of impostor is new to ssh, or has changed";
        QTest::addRow("port") << "closed" << "Connection refused";
        QTest::addRow("programs") << "gpubox" << "gpubox does not have Heddle's GPU programs";
    }

    void eachWayOfNotGettingInHasItsMessage() {
        QFETCH(QString, host);
        QFETCH(QString, words);
        const QByteArray earlier = QByteArray::fromStdString(writeRecording({}));
        writeFile(m_server->local("old.hrec"), earlier);
        QVERIFY(says(m_server->heddle({"run", "sample.heddle", "--host", host, "-o", "old.hrec"}), 3, words));
        QVERIFY(says(m_server->heddle({"record", "--host", host, "-o", "old.hrec", "--", "true"}), 3, words));
        QCOMPARE(contentsOf(m_server->local("old.hrec")), earlier);
    }

    void aMissingSshIsNamed() {
        for (const QStringList& arguments : {QStringList{"devices", "--host", "gpubox"},
                                             {"record", "--host", "gpubox", "-o", "run.hrec", "--", "true"}}) {
            QVERIFY(says(
                m_server->heddle(QStringList{"PATH=" + m_server->local(), programPath("heddle")} + arguments, "env"), 3,
                "needs ssh"));
        }
    }

    void anotherVersionIsRefusedWithBothNumbers() {
        m_server->installStandIn("\x01heddle-gpu 0.0.7\n");
        const QString words = "gpubox has version 0.0.7 of Heddle's GPU programs, and this is Heddle " HEDDLE_VERSION;
        QVERIFY(says(m_server->heddle({"run", "idle.heddle", "--host", "gpubox"}), 3, words));
        QVERIFY(says(m_server->heddle({"record", "--host", "gpubox", "-o", "run.hrec", "--", "true"}), 3, words));
        QVERIFY(!QFile::exists(m_server->local("run.hrec")));
    }

    void aProgramThatCannotStartIsQuoted() {
        writeFile(m_server->home(".local/bin/heddle-gpu"), "#!/bin/sh\necho 'GLIBC_9.9 not found' >&2; exit 1\n");
        QVERIFY(says(m_server->heddle({"devices", "--host", "gpubox"}), 3, "GLIBC_9.9 not found"));
    }

    void aCrashOnTheHostIsNotTakenForADroppedConnection() {
        writeFile(m_server->home(".local/bin/heddle-gpu"),
                  QByteArray::fromStdString("#!/bin/sh\nprintf '" + linkGreeting() + "'; kill -9 $$\n"));
        QVERIFY(says(m_server->heddle({"run", "idle.heddle", "--host", "gpubox"}), 1, "ended with status 137"));
    }

    /// The host replays what a real GPU once sent.
    void aRunComesBackPastTheShellsChatterToALaptop() {
        const std::string file = contentsOf(resourcePath("examples/bisection.hrec")).toStdString();
        m_server->installStandIn(linkGreeting() + file.substr(writeRecording({}).size()) + frameEvent(Done{}));
        const Outcome run = m_server->heddle({"run", "idle.heddle", "--host", "gpubox", "-o", "run.hrec", "--json"},
                                             m_server->laptopHeddle());
        QVERIFY(says(run, 0, ""));
        const RunPointer recorded = latestRun(readRecording(file, "example"));
        QCOMPARE(run.json()["device"].toString().toStdString(), recorded->device.name);
        QVERIFY(latestRun(readRecording(contentsOf(m_server->local("run.hrec")).toStdString(), "copy"))->totals ==
                recorded->totals);
        QVERIFY(!m_server->sshCalls().contains("idle"));

        QProcess piped;
        piped.setStandardOutputFile(m_server->local("piped"));
        m_server->start(piped, {"run", "idle.heddle", "--host", "gpubox", "-o", "-"});
        QVERIFY(says(outcomeOf(piped), 0, "Critical path"));
        QCOMPARE(contentsOf(m_server->local("piped")), contentsOf(m_server->local("run.hrec")));
    }

    void aDroppedConnectionFailsTheRunAndKeepsTheOldRecording() {
        m_server->installStandIn(linkGreeting());
        writeFile(m_server->local("old.hrec"), "earlier");
        QProcess process;
        m_server->start(process, {"run", "idle.heddle", "--host", "gpubox", "-o", "old.hrec"});
        QTRY_VERIFY_WITH_TIMEOUT(!contentsOf(m_server->home("request")).isEmpty(), 30'000);
        m_server->dropConnections();
        QVERIFY(says(outcomeOf(process), 1, "The connection to gpubox dropped"));
        QCOMPARE(contentsOf(m_server->local("old.hrec")), "earlier");
    }

    void aLaptopIsToldToInstallOnTheHost() {
        const QString laptop = m_server->laptopHeddle();
        QVERIFY(says(m_server->heddle({"devices", "--host", "gpubox"}, laptop), 3, "Install Heddle"));
        QVERIFY(says(m_server->heddle({"copy-to", "gpubox"}, laptop), 3, "no GPU programs to copy"));
    }

    void copiedProgramsCompileOnTheHostWithTheirOwnLibraries() {
        HEDDLE_NEEDS_GPU_PROGRAMS()
        m_server->installStandIn("\x01heddle-gpu 0.0.7\n");
        QVERIFY(says(m_server->heddle({"check", "sample.heddle", "--host", "gpubox"}), 3, "heddle copy-to gpubox"));
        QVERIFY(says(m_server->heddle({"copy-to", "gpubox"}), 0, "now has"));

        const QString copy = m_server->home(".local/share/heddle/gpu-" HEDDLE_VERSION);
        QVERIFY(QFile::exists(copy + "/lib/libheddle-record.so"));
        const QStringList libraries = m_server->heddle({copy + "/bin/heddle-gpu"}, "ldd").out.split('\n').filter("=>");
        QVERIFY(!libraries.filter("libfmt").isEmpty());
        for (const QString& library : libraries) {
            QVERIFY2(library.contains(copy) || library.contains(QRegularExpression(R"(lib(c|m|stdc\+\+|gcc_s)\.so)")),
                     qPrintable(library));
        }

        const QString laptop = m_server->laptopHeddle();
        const Outcome good = m_server->heddle({"check", "sample.heddle", "--host", "gpubox", "--json"}, laptop);
        QVERIFY(says(good, 0, "") && !good.rules().contains("not-checked"));
        writeFile(m_server->local("broken.heddle"), QByteArray(sampleDocument).replace("* gain", "* loss"));
        const Outcome bad = m_server->heddle({"check", "broken.heddle", "--host", "gpubox", "--json"}, laptop);
        QVERIFY(says(bad, 1, "") && bad.rules().contains("compile-error") && bad.out.contains("loss"));
    }

    void aFailedCopyLeavesTheOldOne() {
        HEDDLE_NEEDS_GPU_PROGRAMS()
        const QString old = m_server->home(".local/share/heddle/gpu-" HEDDLE_VERSION "/bin/heddle-gpu");
        writeFile(old, "old");
        writeFile(m_server->home("environment"), "ulimit -f 64\n");
        QVERIFY(says(m_server->heddle({"copy-to", "gpubox"}), 3, "nothing there has changed"));
        QCOMPARE(contentsOf(old), "old");
        QCOMPARE(QDir(m_server->home(".local/share/heddle")).entryList(QDir::Dirs | QDir::NoDotAndDotDot).size(), 1);
        QVERIFY(says(m_server->heddle({"copy-to", "stranger"}), 3, "refused the login"));
    }

    void gpusAreListedAndChosenAmongTheVisibleOnes() {
        HEDDLE_NEEDS_GPU_PROGRAMS()
        m_server->installTwoGpus();
        const QJsonArray gpus = m_server->heddle({"devices", "--host", "gpubox", "--json"}).json()["devices"].toArray();
        QCOMPARE(gpus.size(), 2);
        QCOMPARE(gpus[1]["name"], "Mock Beta");
        QCOMPARE(gpus[1]["memory_bytes"].toInteger(), qint64{32} << 30);
        QVERIFY(says(m_server->heddle({"run", "idle.heddle", "--host", "gpubox", "--gpu", "2"}), 3,
                     "On GPU 2 of gpubox: There is no usable GPU"));

        const auto opened = [&](const QString& visible, const QString& gpu) {
            QProcess process;
            m_server->start(process,
                            {"LD_LIBRARY_PATH=" + programPath("../tests/engine/protocol/two-gpus"), "HEDDLE_NO_CUPTI=1",
                             "CUDA_VISIBLE_DEVICES=" + visible, programPath("heddle-gpu"), "--gpu", gpu},
                            "env");
            process.write(QByteArray::fromStdString(RequestWriter().frame(DeviceRequest{})));
            process.closeWriteChannel();
            process.waitForFinished();
            EventReader reader;
            reader.feed(process.readAllStandardOutput().toStdString());
            const Event first = reader.next().value();
            return std::holds_alternative<DeviceInfo>(first) ? std::get<DeviceInfo>(first).name : "none";
        };
        QCOMPARE(opened("1,0", "1"), "Mock Alpha");
        QCOMPARE(opened("1", "0"), "Mock Beta");
        QCOMPARE(opened("0", "1"), "none");
    }

    void cleanupTestCase() { m_server.reset(); }
};

HEDDLE_TEST(RemoteCommandTest)

} // namespace heddle::test

#include "RemoteCommandTest.moc"
