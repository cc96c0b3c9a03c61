#pragma once

#include <QString>

#include <vector>

class QMainWindow;
class QWidget;

namespace heddle::ui {

struct ShortcutRow {
    QString action;
    QString keys;
};

struct ShortcutGroup {
    QString title;
    std::vector<ShortcutRow> rows;
};

/// The keys of the window's actions, by menu, and then the keys and gestures that its views handle themselves.
std::vector<ShortcutGroup> shortcutsOf(const QMainWindow& window);

/// A window that lists them, with a filter.
QWidget* makeShortcutsWindow(QMainWindow& window);

} // namespace heddle::ui
