#pragma once

#include <QRect>

#include <string>

class QDockWidget;
class QWidget;

/// The window's panels as a lesson names them: "memory", or "memory/Pool" for a tab inside it.
namespace heddle::ui {

class Messages;

/// Null if there is none of that name.
QDockWidget* findNamedPanel(const QWidget& window, const std::string& name);
void showNamedPanel(Messages& messages, const QWidget& window, const std::string& name);
/// In the window: the panel if it is in front, and otherwise its tab. Empty if it is closed or floats.
QRect boxOfNamedPanel(const QWidget& window, const std::string& name);

} // namespace heddle::ui
