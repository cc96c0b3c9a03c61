#include "ui/shell/Windows.h"

#include "tests/support/Suite.h"
#include "tests/support/WindowDriver.h"
#include "ui/widgets/Theme.h"

#include <QComboBox>
#include <QLabel>
#include <QMessageBox>
#include <QPushButton>
#include <QSettings>

namespace heddle::test {
namespace {

QStringList namesOfWindows() {
    QStringList names;
    for (const ui::MainWindow* window : ui::openWindows()) {
        WindowDriver::waitUntil([window] { return window->isSettled(); }, "a window", std::chrono::seconds(120));
        names << window->documentName();
    }
    return names;
}

auto answering(QMessageBox::StandardButton button) {
    return [button](QWidget& dialog) { dynamic_cast<QMessageBox&>(dialog).button(button)->click(); };
}

class WindowsTest : public QObject {
    Q_OBJECT

private slots:
    void severalDocumentsGetAWindowEach() {
        WindowDriver driver;
        driver.window().openAll(resourcePath("examples/bisection.heddle"),
                                {ui::FilePath(resourcePath("examples/pipeline.heddle"))});
        QCOMPARE(namesOfWindows(), (QStringList{"bisection.heddle", "pipeline.heddle"}));
        const QPointer second = ui::openWindows().back();
        QVERIFY(second->close());
        WindowDriver::waitUntil([&] { return second.isNull(); }, "the closed window to be deleted");
        QCOMPARE(namesOfWindows(), QStringList{"bisection.heddle"});
    }

    void quittingStopsAtUnsavedWork() {
        WindowDriver driver;
        driver.press("start.new");
        driver.addNode("empty");
        driver.key(Qt::Key_N, Qt::ControlModifier | Qt::ShiftModifier);
        QCOMPARE(namesOfWindows(), (QStringList{"Untitled", "Start page"}));
        driver.answerDialog(ui::closeEveryWindow, answering(QMessageBox::Cancel));
        QCOMPARE(namesOfWindows(), (QStringList{"Untitled", "Start page"}));
        driver.key(Qt::Key_Z, Qt::ControlModifier);
        ui::closeEveryWindow();
        QCOMPARE(namesOfWindows(), QStringList{});
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    }

    void theWayBackToTheStartPageAsksAboutUnsavedWork() {
        WindowDriver driver;
        driver.press("start.new");
        driver.addNode("empty");
        const auto goBack = [&] { driver.key(Qt::Key_W, Qt::ControlModifier); };
        driver.answerDialog(goBack, answering(QMessageBox::Cancel));
        QCOMPARE(driver.session().document.graph().nodes.size(), 1);
        driver.answerDialog(goBack, answering(QMessageBox::Discard));
        QCOMPARE(namesOfWindows(), QStringList{"Start page"});
        driver.press("start.bisection.heddle");
        QCOMPARE(namesOfWindows(), QStringList{"bisection.heddle"});
    }

    void textSizeChangesAtOnceAndIsRemembered() {
        WindowDriver driver;
        driver.press("start.new");
        const auto sizes = [&] {
            return QList{driver.widget("fileName").font().pixelSize(), driver.widget("tidy").font().pixelSize(),
                         driver.widget("status.counts").font().pixelSize()};
        };
        const auto choose = [&](int steps, Qt::Key key) {
            driver.answerDialog([&] { driver.key(Qt::Key_Comma, Qt::ControlModifier); },
                                [&](QWidget& dialog) {
                                    for (int step = 0; step < steps; ++step) {
                                        QTest::keyClick(dialog.findChildren<QComboBox*>().back(), key);
                                    }
                                    QCoreApplication::processEvents();
                                    dialog.close();
                                });
        };
        QCOMPARE(sizes(), (QList{13, 13, 12}));
        choose(2, Qt::Key_Down);
        QCOMPARE(sizes(), (QList{17, 17, 16}));
        ui::theme().setTextSize(100);
        const ui::MainWindow later;
        QCOMPARE(sizes(), (QList{17, 17, 16}));
        choose(2, Qt::Key_Up);
        QCOMPARE(sizes(), (QList{13, 13, 12}));
    }
};

HEDDLE_TEST(WindowsTest)

} // namespace
} // namespace heddle::test

#include "WindowsTest.moc"
