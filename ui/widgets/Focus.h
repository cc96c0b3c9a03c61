#pragma once

class QStackedWidget;
class QWidget;

namespace heddle::ui {

/// Outlines a view that paints itself while it has the focus, once the keyboard has led there or been used there.
void addFocusRing(QWidget* view);

/// The page on show takes the focus that the stack is given.
void passFocusToPage(QStackedWidget* pages);

} // namespace heddle::ui
