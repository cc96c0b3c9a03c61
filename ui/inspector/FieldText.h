#pragma once

#include "engine/analysis/FieldText.h"
#include "ui/widgets/Text.h"

#include <QRegularExpression>

/// Each type of field as the text of a line edit. `parseField` throws Error, saying what would be accepted.
namespace heddle::ui {

template <class T>
QString editorText(const T& value) {
    return qt(fieldText(value));
}
QString editorText(Dim3 value);
/// Exact: "48 KiB", but "1025 B".
QString editorText(Bytes value);

/// Into trimmed parts. With commas, "max(N, 2), 4" has two.
QStringList splitOutsideBrackets(const QString& text, const QRegularExpression& separator);

void parseField(const QString& text, std::uint64_t& value);
void parseField(const QString& text, int& value);
void parseField(const QString& text, Number& value);
void parseField(const QString& text, Dim3& value);
void parseField(const QString& text, Bytes& value);
void parseField(const QString& text, std::string& value);
void parseField(const QString& text, EventName& value);

template <class T>
QString editorText(const std::optional<T>& value) {
    return value ? editorText(*value) : QString();
}

template <class T>
void parseField(const QString& text, std::optional<T>& value) {
    if (text.isEmpty()) {
        value.reset();
    } else {
        parseField(text, value.emplace());
    }
}

} // namespace heddle::ui
