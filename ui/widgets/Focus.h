#pragma once

class QStackedWidget;
class QWidget;

namespace heddle::ui {

/// Outlines a view that paints itself while it has the focus, once the keyboard has led there or been used there.
void addFocusRing(QWidget* view);

/// The page on show takes the focus that the stack is given.
void passFocusToPage(QStackedWidget* pages);

/// Shows the window, even from the task bar, and gives it the keys.
void bringForward(QWidget& window);

} // namespace heddle::ui
