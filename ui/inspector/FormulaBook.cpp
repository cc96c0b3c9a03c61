#include "ui/inspector/FormulaBook.h"

#include "ui/widgets/Text.h"

#include <QRegularExpression>
#include <QScopeGuard>

#include <fmt/format.h>

namespace heddle::ui {
namespace {

constexpr std::array axes{&Dim3::x, &Dim3::y, &Dim3::z};

std::string axisKey(const std::string& key, std::size_t axis) {
    return fmt::format("{}/{}", key, axis);
}

} // namespace

QString FormulaBook::text(const std::string& key, const QString& plain) const {
    const Formulas formulas = m_formulas();
    const auto found = formulas.find(key);
    return found != formulas.end() ? qt(found->second.text) : plain;
}

QString FormulaBook::text(const std::string& key, const Dim3& size) const {
    QStringList parts;
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        parts << text(axisKey(key, axis), editorText(size.*axes.at(axis)));
    }
    while (computes(key) && parts.size() > 1 && parts.back() == "1") {
        parts.pop_back();
    }
    return parts.join(" × ");
}

bool FormulaBook::computes(const std::string& key) const {
    const Formulas formulas = m_formulas();
    return formulas.contains(key) || formulas.contains(axisKey(key, 0)) || formulas.contains(axisKey(key, 1)) ||
           formulas.contains(axisKey(key, 2));
}

void FormulaBook::parseInto(const QString& text, const std::function<void()>& parsePlain, const NumberSlot& slot,
                            Formulas& typed) const {
    try {
        parsePlain();
        typed[slot.key] = {};
        return;
    } catch (const Error&) {
        if (text.isEmpty() || parseNumber(utf8(text))) {
            throw;
        }
    }
    try {
        slot.set(evaluateFormula(utf8(text), m_constants()));
        typed[slot.key] = {utf8(text), slot.get()};
    } catch (const Error& error) {
        const QString cause = qt(error.what());
        throw Error(utf8(cause.left(1).toUpper() + cause.mid(1) + '.'));
    }
}

void FormulaBook::parse(const QString& text, const std::string& key, Dim3& value, Formulas& typed) const {
    static const QRegularExpression plainSizes(R"(^[\d\s,x×]*$)");
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        typed[axisKey(key, axis)] = {};
    }
    if (plainSizes.match(text).hasMatch()) {
        parseField(text, value);
        return;
    }
    // At each ×, comma, or x between two operands.
    static const QRegularExpression between(R"([×,]|(?<=[\w)])\s+x\s+(?=[\w(]))");
    const QStringList parts = splitOutsideBrackets(text, between);
    if (parts.size() > std::ssize(axes)) {
        throw Error("Give one to three sizes, such as ceil(N / 16) x 4.");
    }
    value = {};
    for (qsizetype axis = 0; axis < parts.size(); ++axis) {
        parse(parts[axis], axisKey(key, axis), value.*axes.at(axis), typed);
    }
}

void FormulaBook::submit(Formulas typed, const std::function<void()>& set) {
    m_typed = std::move(typed);
    const auto forget = qScopeGuard([this] { m_typed.clear(); });
    set();
}

void FormulaBook::stamp(Formulas& formulas) const {
    for (const auto& [key, formula] : m_typed) {
        if (formula.text.empty()) {
            formulas.erase(key);
        } else {
            formulas[key] = formula;
        }
    }
}

} // namespace heddle::ui
