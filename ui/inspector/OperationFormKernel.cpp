#include "ui/inspector/OperationForm.h"

#include "engine/base/Error.h"
#include "engine/check/Arguments.h"
#include "ui/inspector/FieldEditors.h"
#include "ui/source/KernelLibrary.h"
#include "ui/theme/Icons.h"

#include <QMenu>

#include <algorithm>

namespace heddle::ui {
namespace {

QString argumentText(const Argument& argument) {
    return std::visit(Overloaded{[](const Number& number) { return fieldText(number); },
                                 [](const BufferArgument& pointer) { return qt(pointer.start.buffer); },
                                 [](const StructArgument&) { return QString("{…}"); },
                                 [](const NullArgument&) { return QString("null"); },
                                 [](const ConditionArgument& condition) { return qt(condition.conditional); }},
                      argument);
}

} // namespace

const KernelFacts* OperationForm::kernelFacts() const {
    if (kindOf(m_operation) != Kind::Kernel) {
        return nullptr;
    }
    const auto found = std::ranges::find(m_kernels, kernel().function, &KernelFacts::name);
    return found == m_kernels.end() ? nullptr : &*found;
}

std::vector<Choice> OperationForm::functionChoices() {
    if (kindOf(m_operation) != Kind::Kernel) {
        return {};
    }
    std::vector<FunctionName> names;
    std::vector<Choice> choices;
    const FunctionName& current = kernel().function;
    const auto offer = [&](const FunctionName& name, const QString& help) {
        if (std::ranges::find(names, name) == names.end()) {
            names.push_back(name);
            choices.push_back({qt(name), [this, name] { chooseFunction(name); }, name == current, help});
        }
    };
    for (const DeclaredKernel& declared : declaredKernels(*m_document.source)) {
        offer(declared.name, {});
    }
    for (const KernelFacts& compiled : m_kernels) {
        // The facts may be those of an older source.
        if (m_document.source->find(compiled.name.text.substr(compiled.name.text.rfind(':') + 1)) !=
            std::string::npos) {
            offer(compiled.name, {});
        }
    }
    const bool isMissing = std::ranges::find(names, current) == names.end();
    if (m_reach == Reach::Document) {
        choices.push_back({tr("— library —")});
        for (const LibraryKernel& entry : kernelLibrary()) {
            offer(entry.name, qt(entry.summary));
        }
        if (!choices.back().pick) {
            choices.pop_back();
        }
    }
    if (isMissing) {
        std::ranges::for_each(choices, [](Choice& choice) { choice.isCurrent = false; });
        choices.insert(choices.begin(),
                       {current.text.empty() ? tr("choose…") : tr("%1 (missing)").arg(qt(current)), {}, true});
    }
    return choices;
}

void OperationForm::chooseFunction(const FunctionName& name) {
    change(tr("function"), [&](Operation& operation, Document& document) {
        auto& edited = std::get<Kernel>(operation);
        const LibraryKernel* entry = m_reach == Reach::Document ? findLibraryKernel(name) : nullptr;
        const bool isDeclared = std::ranges::count(declaredKernels(*document.source), name, &DeclaredKernel::name) > 0;
        if (entry != nullptr && (!isDeclared || holdsLibraryKernel(*document.source, *entry))) {
            useLibraryKernel(*entry, edited, document);
            return;
        }
        edited.function = name;
        if (const auto facts = std::ranges::find(m_kernels, name, &KernelFacts::name); facts != m_kernels.end()) {
            fitArguments(edited, facts->parameters, document);
        }
    });
}

std::optional<Argument> OperationForm::argument(std::size_t index) const {
    const auto* launch = std::get_if<Kernel>(&m_operation);
    return launch != nullptr && index < launch->arguments.size() ? std::optional(launch->arguments[index])
                                                                 : std::nullopt;
}

void OperationForm::setArgument(std::size_t index, const Argument& value) {
    change(tr("argument"), [&](Operation& operation, Document& document) {
        auto& edited = std::get<Kernel>(operation);
        if (const KernelFacts* facts = kernelFacts();
            facts != nullptr && facts->parameters.size() != edited.arguments.size()) {
            fitArguments(edited, facts->parameters, document);
        }
        edited.arguments.at(index) = value;
    });
}

Argument OperationForm::parseArgument(const QString& text) const {
    if (m_document.find(BufferName(utf8(text))) != nullptr) {
        return BufferArgument{{BufferName(utf8(text))}};
    }
    if (std::ranges::count(m_conditionals, NodeName(utf8(text))) > 0) {
        return ConditionArgument{NodeName(utf8(text))};
    }
    if (text == "null") {
        return NullArgument{};
    }
    if (const auto number = parseNumber(utf8(text))) {
        return *number;
    }
    throw Error(fmt::format("\"{}\" is not a number, null, a buffer or a conditional node.", utf8(text)));
}

void OperationForm::addArgumentRows() {
    const KernelFacts* facts = kernelFacts();
    const std::size_t count = facts != nullptr ? facts->parameters.size() : kernel().arguments.size();
    if (count > 0 || facts == nullptr) {
        addHeading(tr("Arguments"));
    }
    for (std::size_t index = 0; index < count; ++index) {
        const auto parameter = facts != nullptr ? std::optional(facts->parameters[index]) : std::nullopt;
        const QString label = parameter ? qt(declarationOf(*parameter)) : tr("Argument %1").arg(index + 1);
        const Row row{QString("argument.%1").arg(index), label, label};
        Buffer fresh = freshOperand();
        bool isPointer = false;
        if (parameter) {
            const ParameterShape shape = shapeOf(*parameter);
            if (const auto* pointer = std::get_if<PointerParameter>(&shape)) {
                isPointer = true;
                fresh.type = pointer->element.value_or(fresh.type);
                fresh.name.text = parameter->name.empty() ? fresh.name.text : parameter->name;
            }
        } else {
            const Argument& given = kernel().arguments[index];
            isPointer = std::holds_alternative<BufferArgument>(given) || std::holds_alternative<NullArgument>(given);
        }
        if (isPointer) {
            addPointerRows(index, row, fresh);
        } else {
            addScalarRow(index, row, parameter);
        }
    }
    if (facts == nullptr) {
        addArgumentList();
    }
}

/// Without the compiler, the user says how many arguments there are.
void OperationForm::addArgumentList() {
    const auto read = [this] {
        QStringList texts;
        for (std::size_t index = 0; argument(index); ++index) {
            texts << argumentText(*argument(index));
        }
        return texts.join(", ");
    };
    const auto apply = [this](const QString& list) {
        std::vector<Argument> arguments;
        for (const QString& text : list.split(',', Qt::SkipEmptyParts)) {
            const auto old = argument(arguments.size());
            arguments.push_back(old && argumentText(*old) == text.trimmed() ? *old : parseArgument(text.trimmed()));
        }
        change(tr("arguments"), [&](Operation& operation, Document& /*document*/) {
            std::get<Kernel>(operation).arguments = arguments;
        });
    };
    addText({"field.args", tr("As a list"), tr("Buffers and numbers, with commas between them.")}, read, apply)
        ->setPlaceholderText("x, y, 2.5");
    addNote("argumentsNote", [] { return tr("Typed parameters appear once the function has been compiled."); });
}

void OperationForm::addPointerRows(std::size_t index, const Row& row, const Buffer& fresh) {
    const auto holdsBuffer = [this, index] {
        return argument(index) && std::holds_alternative<BufferArgument>(*argument(index));
    };
    const Binding<BufferArgument> pointer{
        [this, index, holdsBuffer] {
            return holdsBuffer() ? std::get<BufferArgument>(*argument(index)) : BufferArgument{};
        },
        [this, index](const BufferArgument& value, const QString& /*label*/) { setArgument(index, value); }};
    addChoice(row, [this, index, pointer, fresh] {
        const bool isNull = argument(index) == Argument(NullArgument{});
        auto choices =
            bufferChoices(isNull ? std::nullopt : std::optional(pointer.get().start.buffer), fresh,
                          [this, index](const BufferName& name) { setArgument(index, BufferArgument{{name}}); });
        choices.insert(choices.end() - (m_reach == Reach::Document ? 1 : 0),
                       {"null", [this, index] { setArgument(index, NullArgument{}); }, isNull});
        return choices;
    });
    addEditor(*this,
              {row.objectName + ".offset", tr("    offset"),
               tr("The element that the pointer points to, counted from 0."),
               [pointer] { return pointer.get().start.offset == 0; }, holdsBuffer},
              pointer.member(&BufferArgument::start).member(&BufferRef::offset));
    addEditor(*this,
              {row.objectName + ".count", tr("    range"),
               tr("How many elements the kernel touches from there. Only the rules use this: kernels on separate "
                  "ranges of one buffer do not race."),
               [pointer] { return !pointer.get().count; }, holdsBuffer},
              pointer.member(&BufferArgument::count));
}

void OperationForm::addScalarRow(std::size_t index, const Row& row, const std::optional<Parameter>& parameter) {
    const bool mayBeHandle = !m_conditionals.empty() && (!parameter || takesCondition(*parameter));
    const auto apply = [this, index, parameter, mayBeHandle](const QString& text) {
        Argument value = Number::integer(text == "true" ? 1 : 0);
        if (mayBeHandle && std::ranges::count(m_conditionals, NodeName(utf8(text))) > 0) {
            value = ConditionArgument{NodeName(utf8(text))};
        } else if (text != "true" && text != "false") {
            parseField(text, std::get<Number>(value));
        }
        if (const auto reason = parameter ? whyNotArgument(value, *parameter) : std::nullopt) {
            throw Error(fmt::format("{} {}.", declarationOf(*parameter), *reason));
        }
        setArgument(index, value);
    };
    TextField* field =
        addText(row, [this, index] { return argument(index) ? argumentText(*argument(index)) : QString(); }, apply);
    if (!mayBeHandle) {
        return;
    }
    field->setStyleSheet("QToolButton { padding: 0; min-height: 0; border: none; }");
    QAction* offer = field->addAction(kindIcon(Kind::Conditional), QLineEdit::TrailingPosition);
    offer->setText(tr("Pass the handle of a conditional node"));
    connect(offer, &QAction::triggered, field, [this, field, index] {
        auto* menu = new QMenu(field);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        for (const NodeName& name : m_conditionals) {
            menu->addAction(tr("Condition of %1").arg(plainCaption(qt(name))), field, [this, field, index, name] {
                field->abandon();
                setArgument(index, ConditionArgument{name});
            });
        }
        menu->popup(field->mapToGlobal(field->rect().bottomLeft()));
    });
}

} // namespace heddle::ui
