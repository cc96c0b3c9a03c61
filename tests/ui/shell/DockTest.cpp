#include "tests/support/Suite.h"
#include "tests/support/WindowDriver.h"

#include <QApplication>
#include <QSettings>
#include <QTabBar>

namespace heddle::test {
namespace {

void openExample(WindowDriver& driver, const QString& name) {
    driver.window().open(resourcePath("examples/" + name));
    driver.settle();
}

QRect placeOf(const QWidget& widget) {
    return {widget.mapTo(widget.window(), QPoint()), widget.size()};
}

QStringList panelsInFront(WindowDriver& driver) {
    driver.settle();
    QStringList names;
    for (const ui::Dock* dock : driver.window().docks().docks()) {
        if (dock->isInFront()) {
            names << dock->name();
        }
    }
    names.sort();
    return names;
}

class DockTest : public QObject {
    Q_OBJECT

private slots:
    void sourceAndTimelineAreSeenTogether() {
        WindowDriver driver({1366, 768});
        openExample(driver, "pdl-overlap.heddle");
        QCOMPARE(panelsInFront(driver), (QStringList{"calls", "inspector", "palette", "timeline"}));
        driver.showPanel("source");
        QCOMPARE(panelsInFront(driver), (QStringList{"inspector", "palette", "source", "timeline"}));
        QVERIFY(placeOf(driver.panel("timeline")).right() < placeOf(driver.panel("source")).left());
        QVERIFY(driver.panel("timeline").width() > 800 && driver.panel("source").width() > 400);
        QCOMPARE(driver.window().size(), QSize(1366, 768));
    }

    void aPanelBehindAnotherTabIsHidden() {
        WindowDriver driver;
        openExample(driver, "pdl-overlap.heddle");
        const QWidget& timeline = driver.widget("timelineView");
        driver.showPanel("nodes");
        QVERIFY(!timeline.isVisible());
        driver.showPanel("timeline");
        QVERIFY(timeline.isVisible() && timeline.hasFocus());
    }

    void aPanelThatComesToTheFrontTakesTheFocusOfTheOneItCovers() {
        WindowDriver driver;
        openExample(driver, "pdl-overlap.heddle");
        driver.showPanel("nodes");
        QVERIFY(driver.window().showPanel("timeline"));
        QVERIFY(driver.widget("timelineView").hasFocus());
    }

    void aFileOpensOnItsFirstPanel() {
        WindowDriver driver;
        openExample(driver, "pdl-overlap.heddle");
        driver.showPanel("lifetimes");
        driver.key(Qt::Key_N, Qt::ControlModifier);
        QVERIFY(panelsInFront(driver).contains("timeline"));
    }

    void aPanelIsMaximisedAndRestored() {
        WindowDriver driver;
        openExample(driver, "pdl-overlap.heddle");
        driver.showPanel("nodes");
        const QStringList before = panelsInFront(driver);
        const QRect place = placeOf(driver.panel("nodes"));
        driver.key(Qt::Key_M, Qt::ControlModifier);
        QCOMPARE(panelsInFront(driver), QStringList{"nodes"});
        QCOMPARE(driver.panel("nodes").size(), driver.window().docks().size());
        emit driver.session().messages.problem("Still seen.");
        QCOMPARE(driver.toast(), "Still seen.");
        driver.key(Qt::Key_M, Qt::ControlModifier);
        QCOMPARE(panelsInFront(driver), before);
        QCOMPARE(placeOf(driver.panel("nodes")), place);

        driver.key(Qt::Key_0, Qt::ControlModifier);
        driver.key(Qt::Key_M, Qt::ControlModifier);
        QCOMPARE(panelsInFront(driver), QStringList{});
        QVERIFY(driver.window().showPanel("nodes"));
        QCOMPARE(panelsInFront(driver), before);
    }

    void aPanelIsSplitMovedClosedAndOpenedAgain() {
        WindowDriver driver;
        openExample(driver, "pdl-overlap.heddle");
        driver.showPanel("nodes");
        driver.command("Split the panel");
        driver.showPanel("timeline");
        QVERIFY(panelsInFront(driver).contains("nodes"));
        driver.showPanel("findings");
        driver.command("Move the panel right");
        QCOMPARE(driver.tabOf("findings").first, driver.tabOf("inspector").first);
        QVERIFY(driver.tabOf("findings").first != nullptr);
        driver.command("Close the panel");
        QVERIFY(driver.panel("findings").isHidden());
        openExample(driver, "bisection.heddle");
        QVERIFY(driver.panel("findings").isHidden());
        driver.press("status.findings");
        QVERIFY(panelsInFront(driver).contains("findings"));
    }

    void aFloatingPanelLeavesWithItsFile() {
        WindowDriver driver;
        openExample(driver, "pdl-overlap.heddle");
        driver.showPanel("nodes");
        driver.command("Float the panel");
        QVERIFY(driver.panel("nodes").isWindow() && driver.panel("nodes").isVisible());
        driver.window().activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&driver.window()));
        driver.press("backToStart");
        driver.widget("startPage");
        QVERIFY(!driver.panel("nodes").isVisible());
        driver.press("start.new");
        driver.settle();
        QVERIFY(driver.panel("nodes").isWindow() && driver.panel("nodes").isVisible());
    }

    void eachTaskRemembersItsLayoutUntilItIsReset() {
        WindowDriver later;
        {
            WindowDriver first;
            openExample(first, "pdl-overlap.heddle");
            first.showPanel("nodes");
            first.command("Move the panel left");
            first.showPanel("log");
            first.command("Close the panel");
            QVERIFY(first.window().close());
        }
        const auto sideOfNodes = [&] { return later.window().docks().dockWidgetArea(&later.panel("nodes")); };
        openExample(later, "pytorch-encoder.hrec");
        QCOMPARE(sideOfNodes(), Qt::BottomDockWidgetArea);
        openExample(later, "bisection.heddle");
        QCOMPARE(sideOfNodes(), Qt::LeftDockWidgetArea);
        QVERIFY(later.panel("log").isHidden());
        later.window().activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&later.window()));
        later.command("Reset the layout");
        QCOMPARE(sideOfNodes(), Qt::BottomDockWidgetArea);
        QVERIFY(!later.panel("log").isHidden());
    }

    void anUntouchedWindowKeepsWhatAnotherHasSaved() {
        WindowDriver untouched;
        openExample(untouched, "pdl-overlap.heddle");
        QSettings().setValue("layouts/designing/closed", QStringList{"log"});
        QVERIFY(untouched.window().close());
        QCOMPARE(QSettings().value("layouts/designing/closed").toStringList(), QStringList{"log"});
    }

    void aDamagedLayoutGivesTheDefault() {
        WindowDriver driver;
        QSettings().setValue("layouts/designing/state", QByteArray("not a layout"));
        QSettings().setValue("layouts/designing/closed", QStringList{"inspector"});
        openExample(driver, "pdl-overlap.heddle");
        QCOMPARE(panelsInFront(driver), (QStringList{"calls", "inspector", "palette", "timeline"}));
    }

    void thePanelsKeepTheirShareOfTheHeight() {
        WindowDriver driver({1366, 700});
        openExample(driver, "pdl-overlap.heddle");
        const int before = driver.panel("timeline").height();
        for (int height = 701; height <= 720; ++height) {
            driver.window().resize(1366, height);
            driver.settle();
        }
        driver.window().resize(1366, 1100);
        driver.settle();
        const int grown = driver.panel("timeline").height() - before;
        QVERIFY2(grown > 150 && grown < 190, qPrintable(QString::number(grown)));
    }

    void aLessonHasTheWholeHeight() {
        WindowDriver driver({1366, 768});
        driver.window().open(resourcePath("lessons/01-first-graph"));
        driver.settle();
        QCOMPARE(driver.panel("lesson").height(), driver.window().docks().height());
        driver.command("Close the lesson");
        QVERIFY(!panelsInFront(driver).contains("lesson") && panelsInFront(driver).contains("palette"));
    }

    void f6VisitsEveryPanelOnShow() {
        WindowDriver driver;
        openExample(driver, "pdl-overlap.heddle");
        driver.key(Qt::Key_0, Qt::ControlModifier);
        for (const char* name : {"timeline", "calls", "palette", "inspector"}) {
            driver.key(Qt::Key_F6);
            QVERIFY2(driver.panel(name).isAncestorOf(QApplication::focusWidget()), name);
        }
        driver.key(Qt::Key_F6);
        QVERIFY(driver.canvas().hasFocus());
    }
};

HEDDLE_TEST(DockTest)

} // namespace
} // namespace heddle::test

#include "DockTest.moc"
