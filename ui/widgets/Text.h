#pragma once

#include "engine/base/OneLine.h"
#include "engine/base/Strong.h"
#include "engine/base/Units.h"

#include <QString>
#include <QStringList>

#include <algorithm>
#include <string_view>

namespace heddle::ui {

inline QString qt(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}
template <class Tag>
QString qt(const Name<Tag>& name) {
    return qt(name.text);
}
inline QString qt(Nanoseconds time) {
    return qt(formatTime(time));
}
inline QString qt(Bytes size) {
    return qt(formatBytes(size));
}
inline std::string utf8(const QString& text) {
    return text.toStdString();
}

/// For a label, a cell or a caption that has room for one line.
inline QString oneLine(const QString& text) {
    return qt(heddle::oneLine(utf8(text)));
}

/// Qt guesses whether a tooltip is rich text. This one shows as it is written, whatever a file put into it.
inline QString plainToolTip(const QString& text) {
    return text.isEmpty() ? text : "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

/// For buttons, tabs and menus, which read "&" as a mnemonic.
inline QString plainCaption(const QString& text) {
    return oneLine(text).replace('&', "&&");
}

/// Whether a search for these words finds the text, in any order and case.
inline bool hasEveryWord(const QString& text, const QStringList& words) {
    return std::ranges::all_of(words, [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
}

} // namespace heddle::ui
