#pragma once

#include "ui/widgets/TextSize.h"
#include "ui/widgets/Widgets.h"

#include <QLineEdit>

namespace heddle::ui {

/// A field for a piece of code, which shows its label while it is empty.
inline QLineEdit* makeCodeField(const QString& objectName, const QString& label, int width) {
    auto* field = identify(new QLineEdit, objectName, label);
    field->setFont(fontOf(TextStyle::Mono));
    field->setPlaceholderText(label);
    setTextWidth(field, width);
    return field;
}

} // namespace heddle::ui
