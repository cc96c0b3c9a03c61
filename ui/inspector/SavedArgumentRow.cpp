#include "ui/inspector/SavedArgumentRow.h"

#include "engine/model/RawText.h"
#include "engine/rules/Arguments.h"
#include "ui/widgets/Text.h"

#include <span>

namespace heddle::ui {

void addSavedArgumentRow(Form& form, const OperationDraft& draft, const Form::Row& row, const Parameter& parameter,
                         const Binding<Argument>& argument) {
    const auto raw = [argument] {
        const Argument value = argument.get();
        return std::holds_alternative<RawArgument>(value) ? std::get<RawArgument>(value) : RawArgument{};
    };
    if (numbersIn(raw(), parameter)) {
        form.addText(
            row, [=] { return qt(numbersIn(raw(), parameter).value_or("")); },
            [=](const QString& text) { argument.set(withNumbers(raw(), parameter, utf8(text)), {}); });
        return;
    }
    form.addChoice(row, [=, &draft] {
        const RawArgument passed = raw();
        QStringList names;
        for (const RawArgument::Word& word : passed.pointers) {
            names << qt(word.target.buffer);
        }
        names.removeDuplicates();
        const QString shown = names.isEmpty() ? qt(parameter.size) : names.join(", ");
        std::vector<Choice> choices{{shown, {}, true, Form::tr("As the program passed it.")}};
        for (const Buffer& buffer :
             parameter.size == pointerSize ? std::span(draft.document.buffers) : std::span<const Buffer>()) {
            choices.push_back(
                {qt(buffer.name), [argument, name = buffer.name] { argument.set(BufferArgument{{name}}, {}); }});
        }
        return choices;
    });
}

} // namespace heddle::ui
