#pragma once

#include "ui/shell/MainWindow.h"

/// Each open document has a window of its own, with its own GPU process.
namespace heddle::ui {

/// On the start page. It deletes itself when it is closed.
MainWindow& openWindow(const Machine& machine, const QString& draftsFolder);
/// Oldest first.
QList<MainWindow*> openWindows();
/// Stops at the first that the user keeps open.
void closeEveryWindow();
/// Keeps a list of the open windows at the end of the menu.
void listWindowsIn(QMenu& menu, const MainWindow& own);

} // namespace heddle::ui
