#pragma once

class QMainWindow;
class QMenu;

namespace heddle::ui {

/// Adds Manual, Glossary, Keyboard shortcuts and About Heddle. The shortcuts are those of the window's actions.
void fillHelpMenu(QMenu& menu, QMainWindow& window);

} // namespace heddle::ui
