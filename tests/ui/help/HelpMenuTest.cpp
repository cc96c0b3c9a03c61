#include "tests/support/Suite.h"
#include "tests/support/WindowDriver.h"
#include "ui/help/ManualWindow.h"
#include "ui/widgets/Theme.h"

#include <QAbstractButton>
#include <QApplication>
#include <QLabel>
#include <QLineEdit>
#include <QMenuBar>
#include <QTextBrowser>
#include <QTreeWidget>
#include <QTreeWidgetItemIterator>

namespace heddle::test {

class HelpMenuTest : public QObject {
    Q_OBJECT

    static void chooseHelp(WindowDriver& driver, const QString& text) {
        for (QAction* action : driver.window().menuBar()->actions().back()->menu()->actions()) {
            if (action->text() == text) {
                action->trigger();
            }
        }
    }

    static QWidgetList openManuals() {
        QWidgetList windows = QApplication::topLevelWidgets();
        windows.removeIf([](const QWidget* window) { return window->objectName() != "manual" || window->isHidden(); });
        return windows;
    }

    static QString manualText() {
        const QWidgetList manuals = openManuals();
        return manuals.isEmpty() ? QString() : manuals[0]->findChild<QTextBrowser*>("manual.page")->toPlainText();
    }

    static void photograph(QWidget& window, const QString& name) {
        if (const QString folder = qEnvironmentVariable("HEDDLE_PICTURES"); !folder.isEmpty()) {
            QCoreApplication::processEvents();
            window.grab().save(folder + "/help-" + name + ".png");
        }
    }

private slots:
    void cleanup() { qDeleteAll(openManuals()); }

    void f1AndTheGlossaryOpenOneManualThatBlocksNothing() {
        WindowDriver driver;
        driver.key(Qt::Key_F1);
        QVERIFY(manualText().contains("Glossary"));
        chooseHelp(driver, "Glossary");
        QVERIFY(manualText().startsWith("Glossary"));
        const QWidgetList manuals = openManuals();
        QVERIFY(manuals.size() == 1 && manuals[0]->parent() == nullptr && !manuals[0]->isModal());
        photograph(*manuals[0], "glossary");
    }

    void theShortcutsAreTheWindowsOwnAndCanBeFiltered() {
        WindowDriver driver;
        driver.window().menuBar()->actions().back()->menu()->addMenu("&More")->addAction("&Added…", Qt::Key_F12);
        chooseHelp(driver, "Keyboard shortcuts");
        auto* list = driver.window().findChild<QTreeWidget*>("shortcuts.list");
        QVERIFY(list != nullptr && list->isVisible());
        photograph(*list->window(), "shortcuts");
        const auto rowsFor = [&](const QString& filter) {
            driver.window().findChild<QLineEdit*>("shortcuts.filter")->setText(filter);
            QStringList texts;
            for (QTreeWidgetItemIterator row(list); *row != nullptr; ++row) {
                texts << ((*row)->text(0) + ": " + (*row)->text(1)).trimmed();
            }
            return texts.join(' ').remove("…");
        };
        QCOMPARE(rowsFor("f5"), "Run menu: Run: F5 Stop: Shift+F5");
        QCOMPARE(rowsFor("redo"), "Edit menu: Redo: Ctrl+Shift+Z or Ctrl+Y");
        QCOMPARE(rowsFor("f12"), "Help menu: More › Added: F12");
        QCOMPARE(rowsFor("timeline measure drag"), "Timeline: Measure a range: Drag");
        QCOMPARE(rowsFor("no such thing"), "");
    }

    void aboutGivesTheVersionsAndLeadsToTheLicence() {
        WindowDriver driver;
        chooseHelp(driver, "About Heddle");
        auto* about = driver.window().findChild<QWidget*>("about");
        QVERIFY(about != nullptr && about->isVisible());
        photograph(*about, "about");
        QString text;
        for (const QLabel* label : about->findChildren<QLabel*>()) {
            text += label->text();
        }
        QVERIFY2(text.contains("Version " HEDDLE_VERSION) && text.contains("Qt 6.") && text.contains("MIT"),
                 qPrintable(text));
        about->findChild<QAbstractButton*>("about.licence")->click();
        QVERIFY(manualText().contains("Permission is hereby granted"));
    }

    void noPageOfTheManualIsWiderThanItsWindow() {
        const QDir folder = ui::manualFolder().value();
        ui::ManualWindow manual(folder);
        manual.resize(1170, 700);
        manual.show();
        const auto& view = *manual.findChild<QTextBrowser*>();
        for (const QString& page : QDir(folder.filePath("docs")).entryList({"*.md"})) {
            manual.showPage("docs/" + page);
            photograph(manual, page);
            QVERIFY2(view.document()->size().width() <= view.viewport()->width(), qPrintable(page));
        }
        ui::theme().setMode(ui::ThemeMode::Light);
        manual.showPage("README.md");
        manual.findChild<QLineEdit*>()->setText("record");
        photograph(manual, "light");
        ui::theme().setMode(ui::ThemeMode::System);
    }
};

HEDDLE_TEST(HelpMenuTest)

} // namespace heddle::test

#include "HelpMenuTest.moc"
