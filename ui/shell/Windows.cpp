#include "ui/shell/Windows.h"

#include "ui/widgets/Focus.h"
#include "ui/widgets/Text.h"

#include <QActionGroup>
#include <QApplication>
#include <QMenu>

namespace heddle::ui {

MainWindow& openWindow(const Machine& machine, const QString& draftsFolder) {
    const QList<MainWindow*> others = openWindows();
    auto* window = new MainWindow;
    window->setAttribute(Qt::WA_DeleteOnClose);
    if (!draftsFolder.isEmpty()) {
        window->keepDraftsIn(draftsFolder);
    }
    if (machine != Machine()) {
        window->runner().setMachine(machine);
    }
    if (!others.isEmpty()) {
        constexpr QPoint cascade(28, 28);
        window->resize(others.back()->size());
        window->move(others.back()->pos() + cascade);
    }
    window->show();
    return *window;
}

QList<MainWindow*> openWindows() {
    QList<MainWindow*> windows;
    for (QWidget* widget : QApplication::topLevelWidgets()) {
        if (auto* window = qobject_cast<MainWindow*>(widget); window != nullptr && window->isVisible()) {
            windows << window;
        }
    }
    std::ranges::sort(windows, {}, &MainWindow::serial);
    return windows;
}

void closeEveryWindow() {
    for (MainWindow* window : openWindows()) {
        if (!window->close()) {
            return;
        }
    }
}

void listWindowsIn(QMenu& menu, const MainWindow& own) {
    auto* entries = new QActionGroup(&menu);
    QObject::connect(&menu, &QMenu::aboutToShow, entries, [&menu, &own, entries] {
        qDeleteAll(entries->actions());
        for (MainWindow* window : openWindows()) {
            QAction* entry = entries->addAction(
                menu.addAction(plainCaption(window->documentName()), window, [window] { bringForward(*window); }));
            entry->setCheckable(true);
            entry->setChecked(window == &own);
        }
    });
}

} // namespace heddle::ui
