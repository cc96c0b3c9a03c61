#include "engine/protocol/Link.h"
#include "tests/engine/gpu/recorder/RecordRun.h"
#include "tests/engine/protocol/SshServer.h"
#include "tests/ui/canvas/Samples.h"
#include "tests/ui/panels/profile/ProfileDriver.h"
#include "ui/panels/record/ProgramRecorder.h"

#include <QLineEdit>
#include <QMenu>
#include <QSettings>

namespace heddle::test {

class RemoteWindowTest : public QObject {
    Q_OBJECT

    static void typeInto(QWidget& dialog, const QString& field, const QString& text) {
        auto* edit = dialog.findChild<QLineEdit*>(field);
        edit->selectAll();
        QTest::keyClicks(edit, text);
    }

    static void connectTo(ProfileDriver& driver, const QString& host) {
        driver.answerDialog([&] { driver.command("Use a remote GPU"); },
                            [&](QWidget& dialog) {
                                typeInto(dialog, "host.name", host);
                                QTest::keyClick(&dialog, Qt::Key_Return);
                            });
        driver.settle();
    }

    /// The pill's menu runs an event loop of its own.
    static void pickFromPill(ProfileDriver& driver, const QString& text) {
        bool isPicked = false;
        QTimer poll;
        QObject::connect(&poll, &QTimer::timeout, [&] {
            const auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
            if (menu != nullptr && std::ranges::count(menu->actions(), text, &QAction::text) > 0) {
                poll.stop();
                driver.chooseFromMenu(text);
                isPicked = true;
            }
        });
        poll.start(10);
        driver.press("device");
        WindowDriver::waitUntil([&] { return isPicked; }, text, std::chrono::seconds(30));
        driver.settle();
    }

    static void awaitToast(ProfileDriver& driver, const QString& words) {
        QTRY_VERIFY2_WITH_TIMEOUT(driver.toast().contains(words), qPrintable(driver.toast()), 30'000);
    }

    static void recordOn(ProfileDriver& driver, const QString& host, const QString& command, const QString& output) {
        driver.answerDialog([&] { driver.key(Qt::Key_R, Qt::ControlModifier | Qt::ShiftModifier); },
                            [&](QWidget& dialog) {
                                typeInto(dialog, "record.command", command);
                                typeInto(dialog, "record.host", host);
                                typeInto(dialog, "record.output", output);
                                QTest::keyClick(&dialog, Qt::Key_Return);
                            });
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
        QSettings().clear();
    }

    void aRefusedLoginSaysSoAndThisMachineIsOneClickAway() {
        ProfileDriver driver;
        load(driver);
        const QString here = driver.text("device");
        driver.addNode("empty");
        connectTo(driver, "stranger");
        awaitToast(driver, "stranger refused the login");
        QCOMPARE(driver.text("device"), "Not connected to stranger");
        driver.press("toast.close");
        driver.press("run");
        awaitToast(driver, "stranger refused the login");
        QCOMPARE(driver.session().document.graph().nodes.size(), 6U);
        pickFromPill(driver, "This machine");
        QCOMPARE(driver.text("device"), here);
    }

    void aHostThatWasUsedIsOfferedButNeverCalledUnasked() {
        m_server->installStandIn(linkGreeting() + frameEvent(DeviceInfo{.name = "Far GPU"}) + frameEvent(Done{}));
        {
            ProfileDriver driver;
            load(driver, {});
            connectTo(driver, "gpubox");
            QCOMPARE(driver.text("device"), "Far GPU · gpubox");
        }
        const QString calls = m_server->sshCalls();
        ProfileDriver driver;
        driver.open(resourcePath("examples/pdl-overlap.heddle"));
        QCOMPARE(m_server->sshCalls(), calls);
        pickFromPill(driver, "gpubox");
        QCOMPARE(driver.text("device"), "Far GPU · gpubox");
    }

    void aConnectionThatDropsInACompileIsNoErrorInTheSource() {
        m_server->installStandIn(linkGreeting());
        ProfileDriver driver;
        load(driver, {});
        driver.window().compiler().setMachine({.host = SshHost("gpubox")});
        driver.session().reset(chainSample());
        QTRY_VERIFY_WITH_TIMEOUT(!contentsOf(m_server->home("request")).isEmpty(), 30'000);
        m_server->dropConnections();
        driver.settle();
        QVERIFY(driver.window().compiler().unavailableReason().contains("dropped"));
        QVERIFY(!driver.session().document.get().facts);
    }

    void theProgramsAreOfferedCopiedAndThenCompileThere() {
        HEDDLE_NEEDS_GPU_PROGRAMS()
        m_server->installTwoGpus();
        m_server->installStandIn("\x01heddle-gpu 0.0.7\n");
        ProfileDriver driver;
        load(driver, {});
        connectTo(driver, "gpubox");
        awaitToast(driver, "gpubox has version 0.0.7");
        QFile::remove(m_server->home(".local/bin/heddle-gpu"));
        load(driver);
        QVERIFY(!driver.session().document.get().currentFacts());
        driver.press("run");
        awaitToast(driver, "gpubox does not have Heddle's GPU programs");
        QVERIFY(!QFile::exists(m_server->home(".local/share")));
        QCOMPARE(driver.text("toast.show"), "Copy them there");
        driver.press("toast.show");
        awaitToast(driver, "Run now uses the Mock Alpha on gpubox.");
        driver.settle();
        const SourceFacts* facts = driver.session().document.get().currentFacts();
        QVERIFY2(facts != nullptr, qPrintable(driver.window().compiler().unavailableReason()));
        QVERIFY2(facts->find(FunctionName("step")) != nullptr,
                 facts->diagnostics.empty() ? "" : facts->diagnostics.front().message.c_str());
    }

    void oneOfSeveralGpusIsPickedAndADropIsMendedByAClick() {
        HEDDLE_NEEDS_GPU_PROGRAMS()
        m_server->installTwoGpus();
        ProfileDriver driver;
        load(driver, {});
        driver.addNode("empty");
        connectTo(driver, "gpubox");
        pickFromPill(driver, "GPU 1: Mock Beta, 32 GiB");
        QCOMPARE(driver.text("device"), "Mock Beta #1 · gpubox");
        m_server->dropConnections();
        awaitToast(driver, "The connection to gpubox dropped");
        QCOMPARE(driver.text("device"), "Not connected to gpubox");
        driver.press("toast.show");
        QCOMPARE(driver.text("device"), "Mock Beta #1 · gpubox");
        QCOMPARE(driver.session().document.undoStack().count(), 1);
    }

    void aProgramOnTheHostIsShownAsItRuns() {
        HEDDLE_NEEDS_GPU_PROGRAMS()
        m_server->installRealPrograms();
        const RecordRun mock;
        ProfileDriver driver;
        recordOn(
            driver, "gpubox",
            QString("CUDA_HOME='%1' LD_LIBRARY_PATH='%2' '%3' endless")
                .arg(mock.environment.value("CUDA_HOME"), mock.environment.value("LD_LIBRARY_PATH"), mockProgram()),
            m_server->local("run.hrec"));
        QTRY_VERIFY_WITH_TIMEOUT(!driver.session().trace.get()->launches.empty(), 30'000);
        QCOMPARE(driver.text("profileSource"), "Recording now · Mock GPU");
        m_server->dropConnections();
        awaitToast(driver, "The connection to gpubox dropped");
        driver.settle();
        QVERIFY(!driver.session().trace.get()->launches.empty());
    }

    void aRecordingThatCannotLogInSaysWhy() {
        ProfileDriver driver;
        recordOn(driver, "stranger", "true", m_server->local("run.hrec"));
        awaitToast(driver, "stranger refused the login");
    }

    void cleanupTestCase() { m_server.reset(); }
};

HEDDLE_TEST(RemoteWindowTest)

} // namespace heddle::test

#include "RemoteWindowTest.moc"
