#pragma once

#include "ui/widgets/Theme.h"

#include <QWidget>

#include <functional>

namespace heddle::ui {

/// A length that holds text of the usual size, at the size that the user has chosen.
inline int forText(int pixels) {
    return (pixels * theme().textSize() + 50) / 100;
}

/// Calls `apply` now, and whenever the size of text may have changed while `owner` lives.
inline void followTextSize(const QObject* owner, const std::function<void()>& apply) {
    apply();
    QObject::connect(&theme(), &Theme::changed, owner, apply);
}

/// Gives the widget a fixed width that grows with the text.
inline void setTextWidth(QWidget* widget, int pixels) {
    followTextSize(widget, [widget, pixels] { widget->setFixedWidth(forText(pixels)); });
}

} // namespace heddle::ui
