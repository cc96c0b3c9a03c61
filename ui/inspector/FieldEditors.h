#pragma once

#include "ui/inspector/FieldText.h"
#include "ui/inspector/Form.h"
#include "ui/theme/Text.h"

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
        TextField* field = form.addText(row, [get = value.get] { return fieldText(get()); }, apply);
        if constexpr (requires(T optional) { optional.has_value(); }) {
            field->setPlaceholderText(absenceLabel(row.objectName));
        }
    }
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

template <class Owner>
void addPlainFields(Form& form, const Binding<Owner>& owner) {
    addFields(owner, [&](const Form::Row& row, const auto& value) { addEditor(form, row, value); });
}

} // namespace heddle::ui
