#pragma once

#include "ui/inspector/FieldText.h"
#include "ui/inspector/Form.h"
#include "ui/inspector/FormulaBook.h"
#include "ui/widgets/Text.h"

/// One editor for each type of plain field, and the walk that gives a described type its rows.
namespace heddle::ui {

/// A value that lives elsewhere. `set` takes the name of the field, for the undo step.
template <class T>
struct Binding {
    std::function<T()> get;
    std::function<void(T value, const QString& label)> set;

    template <class Value, class Owner>
    Binding<Value> member(Value Owner::* pointer) const {
        return {[get = get, pointer] { return get().*pointer; },
                [*this, pointer](Value value, const QString& label) {
                    T whole = get();
                    whole.*pointer = std::move(value);
                    set(std::move(whole), label);
                }};
    }
};

/// "if_else" becomes "if / else", and "thread_local" becomes "thread local".
QString spellingLabel(std::string_view spelling);
/// What an empty optional field means.
QString absenceLabel(const QString& objectName);

/// "4096 × 1 × 1" becomes "4096".
QString withoutUnitAxes(QString text);

/// Whether the field has any effect, given the others.
bool hasEffect(const Conditional& conditional, std::string_view key);
bool hasEffect(const Host& host, std::string_view key);
bool hasEffect(const Buffer& buffer, std::string_view key);
template <class Owner>
bool hasEffect(const Owner& /*owner*/, std::string_view /*key*/) {
    return true;
}

template <class T>
void addEditor(Form& form, const Form::Row& row, const Binding<T>& value) {
    const QString label = row.label.trimmed();
    if constexpr (std::is_same_v<T, bool>) {
        form.addCheck(row, value.get, [value, label](bool on) { value.set(on, label); });
    } else if constexpr (Spelled<T>) {
        form.addChoice(row, [value, label] {
            std::vector<Choice> choices;
            for (const std::string_view spelling : spellings(T{})) {
                const T option = *parseEnum<T>(spelling);
                choices.push_back({spellingLabel(spelling), [=] { value.set(option, label); }, option == value.get()});
            }
            return choices;
        });
    } else {
        const auto apply = [value, label](const QString& text) {
            T parsed{};
            parseField(text, parsed);
            value.set(std::move(parsed), label);
        };
        TextField* field = form.addText(row, [get = value.get] { return editorText(get()); }, apply);
        if constexpr (requires(T optional) { optional.has_value(); }) {
            field->setPlaceholderText(absenceLabel(row.objectName));
        }
    }
}

/// For a number, or an optional one, that may be typed as a formula. Any other field gets its plain editor.
template <class T>
void addComputedEditor(Form& form, const Form::Row& row, const Binding<T>& value,
                       const std::shared_ptr<FormulaBook>& book, const std::string& key) {
    using Optional = decltype(std::optional(std::declval<T>()));
    using Value = typename Optional::value_type;
    if constexpr (ComputedNumber<Value> || std::is_same_v<Value, Dim3>) {
        const auto read = [get = value.get, book, key] {
            const Optional current = get();
            if constexpr (std::is_same_v<Value, Dim3>) {
                return current ? book->text(key, *current) : QString();
            } else {
                return book->text(key, editorText(current));
            }
        };
        const auto apply = [value, book, key, label = row.label.trimmed()](const QString& text) {
            if (std::is_same_v<T, Optional> && text.isEmpty()) {
                value.set(T{}, label);
                return;
            }
            Value parsed{};
            Formulas typed;
            book->parse(text, key, parsed, typed);
            book->submit(typed, [&] { value.set(parsed, label); });
        };
        TextField* field = form.addText(row, read, apply);
        field->showResult([get = value.get, book, key] {
            return book->computes(key) ? withoutUnitAxes(editorText(get())) : QString();
        });
        field->setPlaceholderText(std::is_same_v<T, Optional> ? absenceLabel(row.objectName) : QString());
    } else {
        addEditor(form, row, value);
    }
}

/// The key of the field that `addFields` made the row for.
inline std::string keyOf(const Form::Row& row) {
    return utf8(row.objectName.section('.', 1));
}

/// Calls `add(row, binding)` for each field of Owner.
template <class Owner, class Add>
void addFields(const Binding<Owner>& owner, Add add) {
    forEachField<Owner>([&](const auto& field) {
        const FieldInfo& info = field.info;
        Form::Row row{"field." + qt(info.key), qt(info.label), qt(info.help)};
        row.isRelevant = [get = owner.get, key = info.key] { return hasEffect(get(), key); };
        if (info.presence == Presence::Advanced) {
            row.isFoldable = [get = owner.get, member = field.member] { return get().*member == Owner{}.*member; };
        }
        add(row, owner.member(field.member));
    });
}

} // namespace heddle::ui
