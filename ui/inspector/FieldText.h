#pragma once

#include "engine/graph/Operation.h"

#include <QString>

/// Each type of field as the text of a line edit. `parseField` throws Error, saying what would be accepted.
namespace heddle::ui {

QString fieldText(std::uint64_t value);
QString fieldText(int value);
QString fieldText(const Number& value);
QString fieldText(Dim3 value);
/// Exact: "48 KiB", but "1025 B".
QString fieldText(Bytes value);
QString fieldText(const std::string& value);
QString fieldText(const EventName& value);

void parseField(const QString& text, std::uint64_t& value);
void parseField(const QString& text, int& value);
void parseField(const QString& text, Number& value);
void parseField(const QString& text, Dim3& value);
void parseField(const QString& text, Bytes& value);
void parseField(const QString& text, std::string& value);
void parseField(const QString& text, EventName& value);

template <class T>
QString fieldText(const std::optional<T>& value) {
    return value ? fieldText(*value) : QString();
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
