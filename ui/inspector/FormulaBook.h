#pragma once

#include "engine/model/Formulas.h"
#include "ui/inspector/FieldText.h"

#include <functional>

namespace heddle::ui {

template <class T>
concept ComputedNumber =
    std::same_as<T, std::uint64_t> || std::same_as<T, int> || std::same_as<T, Number> || std::same_as<T, Bytes>;

/// The formulas behind the numbers of one operation or buffer, by NumberSlot::key. An editor sets a number through
/// `submit`, and whoever stores the owner calls `stamp`, so that the number and its formula are one edit.
class FormulaBook {
public:
    FormulaBook(std::function<Formulas()> formulas, std::function<ConstantValues()> constants)
        : m_formulas(std::move(formulas)), m_constants(std::move(constants)) {}

    /// As it was typed, or else `plain`.
    QString text(const std::string& key, const QString& plain) const;
    QString text(const std::string& key, const Dim3& size) const;
    /// Whether the field, or one of its axes, is computed.
    bool computes(const std::string& key) const;

    /// Each takes a plain value or a formula, and notes which in `typed`. They throw Error with a sentence.
    template <ComputedNumber T>
    void parse(const QString& text, const std::string& key, T& value, Formulas& typed) const {
        const auto parsePlain = [&] { parseField(text, value); };
        if constexpr (std::is_same_v<T, Bytes>) {
            parseInto(text, parsePlain, {key, &value.value}, typed);
        } else {
            parseInto(text, parsePlain, {key, &value}, typed);
        }
    }
    void parse(const QString& text, const std::string& key, Dim3& value, Formulas& typed) const;

    void submit(Formulas typed, const std::function<void()>& set);
    void stamp(Formulas& formulas) const;

private:
    void parseInto(const QString& text, const std::function<void()>& parsePlain, const NumberSlot& slot,
                   Formulas& typed) const;

    std::function<Formulas()> m_formulas;
    std::function<ConstantValues()> m_constants;
    /// An empty text stands for a plain value.
    Formulas m_typed;
};

} // namespace heddle::ui
