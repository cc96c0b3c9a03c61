#include "ui/inspector/ArgumentRows.h"

#include "engine/model/Signatures.h"
#include "engine/model/TensorMap.h"
#include "engine/rules/Guesses.h"
#include "ui/inspector/GuessRow.h"
#include "ui/inspector/SavedArgumentRow.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Widgets.h"

#include <QMenu>

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace heddle::ui {
namespace {

QString argumentText(const Argument* argument) {
    const Overloaded text{[](const Number& number) { return editorText(number); },
                          [](const BufferArgument& pointer) { return qt(pointer.start.buffer); },
                          [](const auto& /*fields*/) { return QString("{…}"); },
                          [](const NullArgument&) { return QString("null"); },
                          [](const ConditionArgument& condition) { return qt(condition.conditional); }};
    return argument != nullptr && !isMissing(*argument) ? std::visit(text, *argument) : QString();
}

bool isPointerLike(const Argument* argument) {
    return std::get_if<BufferArgument>(argument) != nullptr || std::get_if<NullArgument>(argument) != nullptr;
}

QString rowName(const ArgumentPlace& place) {
    return QString("argument.%1").arg(place.index) + (place.member.empty() ? "" : '.' + qt(place.member));
}

QString tensorMapHelp(const std::string& member) {
    static const std::map<std::string, const char*> help{
        {"data", "The buffer that holds the tensor. Its type is that of the elements."},
        {"columns", "Elements along the innermost dimension."},
        {"rows", "The size of the second dimension. 0 makes the tensor 1-D."},
        {"planes", "The size of the third dimension. 0 makes the tensor 2-D."},
        {"row_pitch", "Elements from the start of one row to the next, a multiple of 16 bytes. 0 means dense."},
        {"plane_pitch", "Elements from the start of one plane to the next, a multiple of 16 bytes. 0 means dense."},
        {"box_columns", "The columns that one TMA copy moves: 1 to 256, and a multiple of 16 bytes."},
        {"box_rows", "The rows that one TMA copy moves: 1 to 256. A 1-D tensor ignores it."},
        {"box_planes", "The planes that one TMA copy moves: 1 to 256. Only a 3-D tensor uses it."},
        {"swizzle",
         "The swizzle in shared memory: 0 for none, or 32, 64 or 128 bytes, no less than a row of the box."}};
    return help.contains(member) ? ArgumentRows::tr(help.at(member)) : QString();
}

} // namespace

const Argument* ArgumentRows::argument(const ArgumentPlace& place) const {
    const auto* launch = invocationOf(m_draft.operation);
    return launch != nullptr ? place.in(*launch) : nullptr;
}

void ArgumentRows::setArgument(const ArgumentPlace& place, const Argument& value) {
    m_draft.change(tr("argument"), [&](Operation& operation, Document& document) {
        Kernel& edited = *invocationOf(operation);
        const KernelFacts* facts = m_draft.kernelFacts();
        if (facts != nullptr && (facts->parameters.size() != edited.arguments.size() ||
                                 (!place.member.empty() && place.in(edited) == nullptr))) {
            m_draft.addOtherNodes(document);
            fitArguments(edited, facts->parameters, document);
            // No buffer is made for the very place that is being set.
            const auto* guess = std::get_if<BufferArgument>(place.in(edited));
            if (guess != nullptr && m_draft.document.find(guess->start.buffer) == nullptr &&
                value != Argument(*guess)) {
                std::erase_if(document.buffers, [&](const Buffer& made) { return made.name == guess->start.buffer; });
            }
        }
        place.set(edited, value);
        edited.guessed.erase(place.key());
    });
}

Argument ArgumentRows::parseArgument(const QString& text, const ArgumentPlace& place, const Parameter* parameter,
                                     Formulas& typed) const {
    const std::string name = utf8(text);
    typed[place.key()] = {};
    if (m_draft.document.find(BufferName(name)) != nullptr) {
        return BufferArgument{{BufferName(name)}};
    }
    if ((parameter == nullptr || takesCondition(*parameter)) &&
        std::ranges::count(m_draft.conditionals, NodeName(name)) > 0) {
        return ConditionArgument{NodeName(name)};
    }
    if (text == "null") {
        return NullArgument{};
    }
    Number number = Number::integer(text == "true" ? 1 : 0);
    if (text != "true" && text != "false") {
        m_draft.book->parse(text, place.key(), number, typed);
    }
    return number;
}

QString ArgumentRows::layoutKey() const {
    QString key = m_draft.conditionals.empty() ? "(" : "?(";
    for (const std::string& guess : m_draft.kernel().guessed) {
        key += qt(guess) + '?';
    }
    for (const Argument& given : m_draft.kernel().arguments) {
        const auto* raw = std::get_if<RawArgument>(&given);
        key += raw == nullptr
                   ? ""
                   : QString("%1:%2,").arg(&given - m_draft.kernel().arguments.data()).arg(raw->pointers.size());
    }
    if (const KernelFacts* facts = m_draft.kernelFacts()) {
        for (const Parameter& parameter : facts->parameters) {
            key += qt(declarationOf(parameter)) + '{';
            for (const Parameter& member : parameter.members) {
                key += qt(declarationOf(member)) + ';';
            }
        }
        return key;
    }
    for (const Argument& given : m_draft.kernel().arguments) {
        key += isPointerLike(&given) ? '*' : '#';
        if (const auto* fields = std::get_if<StructArgument>(&given)) {
            for (const Member& member : fields->members) {
                key += qt(member.name) + (isPointerLike(&member.value) ? "*;" : ";");
            }
        }
    }
    return key;
}

void ArgumentRows::add() {
    const KernelFacts* facts = m_draft.kernelFacts();
    if (facts == nullptr) {
        addUncompiledArgumentRows();
        return;
    }
    if (!facts->parameters.empty()) {
        m_form.addHeading(tr("Arguments"));
    }
    for (std::size_t index = 0; index < facts->parameters.size(); ++index) {
        const Parameter& parameter = facts->parameters[index];
        if (parameter.members.empty()) {
            addArgumentRow({index},
                           parameter.type.empty() ? tr("Argument %1 · %2").arg(index + 1).arg(qt(parameter.size))
                                                  : qt(declarationOf(parameter)),
                           parameter);
            continue;
        }
        if (isTensorMap(parameter)) {
            m_form.addCaption(rowName({index}), "CUtensorMap " + qt(parameter.name), tr("in elements"));
            for (const Parameter& member : parameter.members) {
                addArgumentRow({index, member.name}, "    " + qt(member.name), member, tensorMapHelp(member.name));
            }
            addGuessRow(m_form, m_draft, {index}, rowName({index}));
            continue;
        }
        m_form.addCaption(rowName({index}), qt(declarationOf(parameter)), tr("struct · %1").arg(qt(parameter.size)));
        for (const Parameter& member : parameter.members) {
            addArgumentRow({index, member.name}, "    " + qt(declarationOf(member)), member);
        }
    }
}

void ArgumentRows::addUncompiledArgumentRows() {
    m_form.addHeading(tr("Arguments"));
    for (std::size_t index = 0; index < m_draft.kernel().arguments.size(); ++index) {
        const QString label = tr("Argument %1").arg(index + 1);
        const auto* fields = std::get_if<StructArgument>(&m_draft.kernel().arguments[index]);
        if (fields == nullptr) {
            addArgumentRow({index}, label, std::nullopt);
            continue;
        }
        m_form.addCaption(rowName({index}), label, tr("struct"));
        for (const Member& member : fields->members) {
            addArgumentRow({index, member.name}, "    " + qt(member.name), std::nullopt);
        }
    }
    addArgumentList();
}

void ArgumentRows::addArgumentRow(const ArgumentPlace& place, const QString& label,
                                  const std::optional<Parameter>& parameter, const QString& help) {
    const bool isUntyped = parameter && parameter->type.empty();
    const Form::Row row{rowName(place), label,
                        isUntyped
                            ? tr("The compiled file gives only its size. Write 2 for an integer and 2.0 for a float.")
                        : help.isEmpty() ? label.trimmed()
                                         : help};
    if (parameter && std::get_if<RawArgument>(argument(place)) != nullptr) {
        addSavedArgumentRow(
            m_form, m_draft, row, *parameter,
            {[this, place] { return argument(place) != nullptr ? *argument(place) : Argument(); },
             [this, place](const Argument& value, const QString& /*label*/) { setArgument(place, value); }});
        return;
    }
    const ParameterShape shape = parameter ? shapeOf(*parameter) : OpaqueParameter{};
    const auto* pointer = std::get_if<PointerParameter>(&shape);
    if (pointer != nullptr || (!parameter && isPointerLike(argument(place)))) {
        Buffer fresh = m_draft.freshOperand();
        if (pointer != nullptr) {
            fresh.type = pointer->element.value_or(fresh.type);
            fresh.name.text = bufferNameFor(*parameter, m_draft.document);
        }
        addPointerRow(place, row, fresh);
        addGuessRow(m_form, m_draft, place, rowName(place));
    } else {
        addScalarRow(place, row, parameter);
        addGuessRow(m_form, m_draft, place, rowName(place));
        if (!parameter || !mayBeAnything(*parameter)) {
            return;
        }
    }
    const auto range = [this, place] { return std::get_if<BufferArgument>(argument(place)); };
    addRangeRows(m_form, m_draft, row.objectName, place.key(),
                 {[range] { return range() != nullptr ? *range() : BufferArgument{}; },
                  [this, place](const BufferArgument& value, const QString& /*label*/) { setArgument(place, value); }},
                 [range] { return range() != nullptr; });
}

/// Without the compiler, the user says how many arguments there are.
void ArgumentRows::addArgumentList() {
    const auto textAt = [this](const ArgumentPlace& place) {
        return m_draft.book->text(place.key(), argumentText(argument(place)));
    };
    const auto read = [this, textAt] {
        QStringList texts;
        for (std::size_t index = 0; argument({index}) != nullptr; ++index) {
            texts << textAt({index});
        }
        return texts.join(", ");
    };
    const auto apply = [this, textAt](const QString& list) {
        std::vector<Argument> arguments;
        Formulas typed;
        QStringList texts = splitOutsideBrackets(list, QRegularExpression(","));
        texts.removeAll(QString());
        for (const QString& text : texts) {
            const ArgumentPlace place{arguments.size()};
            const bool isKept = argument(place) != nullptr && textAt(place) == text;
            arguments.push_back(isKept ? *argument(place) : parseArgument(text, place, nullptr, typed));
        }
        m_draft.book->submit(typed, [&] {
            m_draft.change(tr("arguments"), [&](Operation& operation, Document& /*document*/) {
                Kernel& edited = *invocationOf(operation);
                edited.arguments = arguments;
                edited.guessed.clear();
            });
        });
    };
    m_form
        .addText({"field.args", tr("As a list"), tr("Buffers, numbers and formulas, with commas between them.")}, read,
                 apply)
        ->setPlaceholderText("x, y, 2.5");
    m_form.addNote("argumentsNote", [] { return tr("Typed parameters appear once the function has been compiled."); });
}

void ArgumentRows::addPointerRow(const ArgumentPlace& place, const Form::Row& row, const Buffer& fresh) {
    m_form.addChoice(row, [this, place, fresh] {
        const bool isNull = std::get_if<NullArgument>(argument(place)) != nullptr;
        const auto* pointer = std::get_if<BufferArgument>(argument(place));
        const BufferName current = pointer != nullptr ? pointer->start.buffer : BufferName();
        auto choices = m_draft.bufferChoices(
            isNull ? std::nullopt : std::optional(current), fresh,
            [this, place](const BufferName& name) { setArgument(place, BufferArgument{{name}}); });
        choices.insert(choices.end() - (m_draft.reachesDocument ? 1 : 0),
                       {"null", [this, place] { setArgument(place, NullArgument{}); }, isNull});
        return choices;
    });
}

void ArgumentRows::addScalarRow(const ArgumentPlace& place, const Form::Row& row,
                                const std::optional<Parameter>& parameter) {
    const auto apply = [this, place, parameter](const QString& text) {
        Formulas typed;
        const Argument value = parseArgument(text, place, parameter ? &*parameter : nullptr, typed);
        if (const auto reason = parameter ? whyNotArgument(value, *parameter) : std::nullopt) {
            throw Error(
                fmt::format("{} {}.", parameter->type.empty() ? "This argument" : declarationOf(*parameter), *reason));
        }
        m_draft.book->submit(typed, [&] { setArgument(place, value); });
    };
    const auto plain = [this, place] { return argumentText(argument(place)); };
    TextField* field =
        m_form.addText(row, [this, place, plain] { return m_draft.book->text(place.key(), plain()); }, apply);
    field->showResult([this, place, plain] { return m_draft.book->computes(place.key()) ? plain() : QString(); });
    const bool takesBuffer = parameter && mayBeAnything(*parameter);
    if (takesBuffer || (!m_draft.conditionals.empty() && (!parameter || takesCondition(*parameter)))) {
        offerNamedArguments(*field, place, takesBuffer);
    }
}

void ArgumentRows::offerNamedArguments(TextField& field, const ArgumentPlace& place, bool withBuffers) {
    QAction* offer = field.addButton(kindIcon(withBuffers ? Kind::Alloc : Kind::Conditional),
                                     withBuffers ? tr("Pass a buffer") : tr("Pass the handle of a conditional node"));
    QObject::connect(offer, &QAction::triggered, &field, [this, &field, place, withBuffers] {
        auto* menu = new QMenu(&field);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        const auto add = [&](const QString& text, const Argument& value) {
            menu->addAction(plainCaption(text), &field, [this, &field, place, value] {
                field.abandon();
                m_draft.forEachPeer([&] { setArgument(place, value); });
            });
        };
        if (withBuffers) {
            for (const Buffer& buffer : m_draft.document.buffers) {
                add(qt(buffer.name), BufferArgument{{buffer.name}});
            }
            add("null", NullArgument{});
        }
        for (const NodeName& name : m_draft.conditionals) {
            add(tr("Condition of %1").arg(qt(name)), ConditionArgument{name});
        }
        menu->popup(field.mapToGlobal(field.rect().bottomLeft()));
    });
}

} // namespace heddle::ui
