#pragma once

class QMenu;
class QWidget;

/// The settings that all windows share.
namespace heddle::ui {

void applySavedPreferences();
void fillThemeMenu(QMenu& menu);
/// A change takes effect, and is saved, as it is made.
void showPreferences(QWidget& window);

} // namespace heddle::ui
