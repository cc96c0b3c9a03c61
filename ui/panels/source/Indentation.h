#pragma once

#include <QKeyEvent>
#include <QTextCursor>

namespace heddle::ui {

inline constexpr int indentWidth = 4;

/// Keeps C++ indented as it is typed, in one change to the text. False for a key that needs nothing of the kind.
bool editAsCode(QTextCursor& cursor, const QKeyEvent& key);

} // namespace heddle::ui
