#include "engine/base/OutputFile.h"
#include "tests/engine/gpu/recorder/RecordRun.h"
#include "tests/support/Suite.h"
#include "tests/ui/panels/profile/ProfileDriver.h"
#include "ui/panels/record/ProgramRecorder.h"

#include <QLineEdit>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTemporaryDir>

using namespace heddle;
using namespace heddle::test;

namespace {

void fillIn(QWidget& dialog, const QString& field, const QString& text) {
    auto* edit = dialog.findChild<QLineEdit*>("record." + field);
    edit->selectAll();
    QTest::keyClicks(edit, text);
}

void record(ProfileDriver& driver, const QTemporaryDir& folder, const QString& command) {
    driver.answerDialog([&] { driver.press("start.record"); },
                        [&](QWidget& dialog) {
                            fillIn(dialog, "command", command);
                            fillIn(dialog, "folder", folder.path());
                            QTest::keyClick(&dialog, Qt::Key_Return);
                        });
}

QString outputOf(ProfileDriver& driver) {
    return driver.find<QPlainTextEdit>("output.text").toPlainText();
}

void waitForTheEnd(ProfileDriver& driver) {
    WindowDriver::waitUntil([&] { return !driver.window().recorder().isRunning(); }, "the program to end");
    driver.settle();
}

} // namespace

#define REQUIRE_RECORDER()                                                                                             \
    if (!ui::ProgramRecorder::unavailableReason().isEmpty()) {                                                         \
        QSKIP("This build has no recorder.");                                                                          \
    }

class RecordInWindowTest : public QObject {
    Q_OBJECT

private slots:
    void aCommandIsSplitAsAShellWould() {
        QCOMPARE(*ui::wordsOfCommand("A=1  python 'my file.py' \"a \\\"b\\\" \\n\" c\\ d '' é"),
                 (QStringList{"A=1", "python", "my file.py", "a \"b\" \\n", "c d", "", "é"}));
        QCOMPARE(*ui::wordsOfCommand("~/run '~/x'"), (QStringList{QDir::homePath() + "/run", "~/x"}));
        QVERIFY(!ui::wordsOfCommand("python 'open"));
    }

    void theDialogSaysWhyItCannotRecord() {
        REQUIRE_RECORDER()
        const QTemporaryDir folder;
        writeOutput(folder.filePath("train.py").toStdString(), "print(1)");
        ProfileDriver driver;
        QStringList remarks;
        bool warnsOfGpu = false;
        driver.answerDialog([&] { driver.key(Qt::Key_R, Qt::ControlModifier | Qt::ShiftModifier); },
                            [&](QWidget& dialog) {
                                const auto type = [&](const QString& field, const QString& text) {
                                    fillIn(dialog, field, text);
                                    remarks << (dialog.findChild<QPushButton*>("record.start")->isEnabled()
                                                    ? "ready"
                                                    : dialog.findChild<QLabel*>("record.remark")->text());
                                };
                                type("command", "A=1");
                                type("command", "python train.py");
                                type("folder", folder.filePath("absent"));
                                type("folder", folder.path());
                                type("output", "train.py");
                                warnsOfGpu = dialog.findChild<QLabel*>("record.noGpu") != nullptr;
                                dialog.close();
                            });
        QCOMPARE(
            remarks,
            (QStringList{"Type the command that starts the program.", "ready",
                         "There is no folder “" + folder.filePath("absent") + "”.", "ready",
                         "train.py cannot be written: it exists and is not a recording, so choose another name."}));
        QCOMPARE(warnsOfGpu, !driver.window().runner().gpu().unavailableReason().isEmpty());
        QVERIFY(!driver.session().document.isReadOnly());
    }

    void theProgramRunsInItsFolderAndItsOutputAndStatusShow() {
        REQUIRE_RECORDER()
        const QTemporaryDir folder;
        ProfileDriver driver;
        record(driver, folder,
               "WORD=hello sh -c 'echo $WORD; touch here; printf \"1%%\\r\\033[1m99%%\\n\" >&2; exit 7'");
        waitForTheEnd(driver);
        QVERIFY2(outputOf(driver).startsWith("hello\n99%\n"), qPrintable(outputOf(driver)));
        QCOMPARE(driver.text("output.status"), "The program ended with status 7");
        QVERIFY(QFileInfo::exists(folder.filePath("here")));
        QCOMPARE(ui::displayName(driver.session().files.path()), folder.filePath("run.hrec"));
        QVERIFY(file_size(driver.session().files.path()) > 0);
    }

    void aProgramThatCannotStartIsNamed() {
        REQUIRE_RECORDER()
        const QTemporaryDir folder;
        ProfileDriver driver;
        record(driver, folder, "./no-such-program");
        waitForTheEnd(driver);
        QVERIFY2(outputOf(driver).contains("no-such-program"), qPrintable(outputOf(driver)));
        QVERIFY(driver.toast().contains("status"));
    }

    void graphsAndLaunchesAppearWhileTheProgramRuns() {
        REQUIRE_RECORDER()
        const RecordRun mock;
        const QTemporaryDir folder;
        ProfileDriver driver;
        record(driver, folder,
               QString("CUDA_HOME='%1' LD_LIBRARY_PATH='%2' '%3' endless")
                   .arg(mock.environment.value("CUDA_HOME"), mock.environment.value("LD_LIBRARY_PATH"), mockProgram()));
        const auto launches = [&] { return driver.session().trace.get()->launches.size(); };
        WindowDriver::waitUntil([&] { return launches() > 0; }, "a launch");
        driver.clickRow("graphList", "graph 1");
        const NodeId node = driver.session().document.graph().nodes.front()->id;
        driver.session().selection.select({.nodes = {node}});
        WindowDriver::waitUntil([&, seen = launches()] { return launches() > seen; }, "more launches");
        QCOMPARE(driver.text("profileSource"), "Recording now · Mock GPU");
        QVERIFY(driver.session().selection.get().nodes == std::set{node});
        driver.press("stopProgram");
        waitForTheEnd(driver);
        QVERIFY(driver.tabs().contains("timeline"));
    }

    void aRunningProgramIsTracedStoppedAndKeptFromAClosingWindow() {
        REQUIRE_RECORDER()
        const QTemporaryDir folder;
        ProfileDriver driver;
        record(driver, folder, "sh -c 'echo up; exec sleep 60'");
        WindowDriver::waitUntil([&] { return outputOf(driver).contains("up"); }, "the program's output");
        QCOMPARE(driver.text("profileSource"), "Recording now");
        driver.press("output.stopTracing");
        WindowDriver::waitUntil([&] { return driver.text("output.status").contains("tracing stopped"); }, "the pause");
        driver.answerDialog(
            [&] { driver.window().close(); },
            [](QWidget& dialog) { dynamic_cast<QMessageBox&>(dialog).button(QMessageBox::Cancel)->click(); });
        QVERIFY(driver.window().recorder().isRunning());
        driver.press("stopProgram");
        waitForTheEnd(driver);
        QCOMPARE(driver.text("output.status"), "The program was stopped");
        QVERIFY(driver.widget("record").isEnabled());
    }
};

HEDDLE_TEST(RecordInWindowTest)
#include "RecordInWindowTest.moc"
