#include "ui/inspector/FieldText.h"

#include "engine/base/Error.h"

namespace heddle::ui {
namespace {

std::optional<std::uint64_t> parseAs(const QString& text, ElementType type) {
    const auto number = parseNumber(utf8(text));
    return number ? encodeElement(*number, type) : std::nullopt;
}

} // namespace

QString editorText(Dim3 value) {
    return QString("%1 × %2 × %3").arg(value.x).arg(value.y).arg(value.z);
}

QString editorText(Bytes value) {
    return value.value > 0 && value.value % 1024 == 0 ? QString("%1 KiB").arg(value.value / 1024)
                                                      : QString("%1 B").arg(value.value);
}

QStringList splitOutsideBrackets(const QString& text, const QRegularExpression& separator) {
    QStringList parts;
    qsizetype start = 0;
    for (const auto& match : separator.globalMatch(text)) {
        if (const QString part = text.mid(start, match.capturedStart() - start); part.count('(') <= part.count(')')) {
            parts << part.trimmed();
            start = match.capturedEnd();
        }
    }
    return parts << text.mid(start).trimmed();
}

void parseField(const QString& text, std::uint64_t& value) {
    const auto bits = parseAs(text, ElementType::U64);
    if (!bits) {
        throw Error("Give a whole number, 0 or more.");
    }
    value = *bits;
}

void parseField(const QString& text, int& value) {
    const auto bits = parseAs(text, ElementType::I32);
    if (!bits) {
        throw Error("Give a whole number that fits 32 bits, such as -1.");
    }
    value = static_cast<std::int32_t>(*bits);
}

void parseField(const QString& text, Number& value) {
    static const QRegularExpression floatSuffix(R"(^(.*\.\d*)f$)");
    const auto number = parseNumber(utf8(QString(text).replace(floatSuffix, "\\1")));
    if (!number) {
        throw Error("Give a number, such as 42, -2.5, 1e-3 or 0xff.");
    }
    value = *number;
}

void parseField(const QString& text, Dim3& value) {
    static const QRegularExpression sizes(R"(^(\d+)(?:[\s,x×]+(\d+))?(?:[\s,x×]+(\d+))?$)");
    const auto match = sizes.match(text);
    if (!match.hasMatch()) {
        throw Error("Give one to three whole numbers, such as 256 or 16 x 16.");
    }
    value = {};
    for (int axis = 0; axis < match.lastCapturedIndex(); ++axis) {
        parseField(match.captured(axis + 1), value.*std::array{&Dim3::x, &Dim3::y, &Dim3::z}.at(axis));
    }
}

void parseField(const QString& text, Bytes& value) {
    static const QRegularExpression size(R"(^([\d.]+)\s*(k|ki|kib|kb|b)?$)", QRegularExpression::CaseInsensitiveOption);
    const auto match = size.match(text);
    const auto number = parseNumber(utf8(match.captured(1)));
    const double unit = match.captured(2).startsWith('k', Qt::CaseInsensitive) ? 1024 : 1;
    const auto bytes = number ? encodeElement(Number::real(toDouble(*number) * unit), ElementType::U64) : std::nullopt;
    if (!bytes) {
        throw Error("Give a whole number of bytes, such as 512 or 48 KiB.");
    }
    value = {*bytes};
}

void parseField(const QString& text, std::string& value) {
    value = utf8(text);
}

void parseField(const QString& text, EventName& value) {
    if (text.isEmpty()) {
        throw Error("An event needs a name.");
    }
    value.text = utf8(text);
}

} // namespace heddle::ui
