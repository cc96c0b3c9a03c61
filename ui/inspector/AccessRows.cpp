#include "engine/rules/Unknown.h"
#include "ui/inspector/ArgumentRows.h"

#include <fmt/format.h>

namespace heddle::ui {
namespace {

/// The formulas of later ranges move up with them.
void removeDeclaredRange(BufferRanges& ranges, std::size_t index, const std::string& key, Formulas& formulas) {
    for (std::size_t at = index; at < ranges.size(); ++at) {
        for (const char* part : {"offset", "count"}) {
            const auto formula = formulas.extract(fmt::format("{}/{}/{}", key, at, part));
            if (formula && at > index) {
                formulas[fmt::format("{}/{}/{}", key, at - 1, part)] = formula.mapped();
            }
        }
    }
    ranges.erase(ranges.begin() + static_cast<std::ptrdiff_t>(index));
}

using DeclaredList = std::optional<BufferRanges> Kernel::*;

void addDeclaredRows(Form& form, OperationDraft& draft, const Form::Row& row, const std::string& key,
                     const Binding<Kernel>& launch, DeclaredList list) {
    const auto declared = launch.member(list);
    form.addChoice(row, [&draft, launch, declared, label = row.label] {
        const BufferRanges ranges = declared.get().value_or(BufferRanges());
        const QString undeclared =
            isUnknown(launch.get(), draft.kernelFacts()) ? Form::tr("unknown") : Form::tr("not declared");
        std::vector<Choice> choices{{undeclared, [=] { declared.set(std::nullopt, label); }, !declared.get()},
                                    {Form::tr("nothing more"), [=] { declared.set(BufferRanges(), label); },
                                     declared.get() && ranges.empty(),
                                     Form::tr("It accesses only the buffers that its typed pointers reach.")}};
        if (!ranges.empty()) {
            choices.push_back({qt(counted(ranges.size(), "range")), {}, true});
        }
        for (const Buffer& buffer : draft.document.buffers) {
            choices.push_back({Form::tr("add %1").arg(qt(buffer.name)), [declared, label, name = buffer.name] {
                                   BufferRanges longer = declared.get().value_or(BufferRanges());
                                   longer.push_back({{name}});
                                   declared.set(longer, label);
                               }});
        }
        return choices;
    });
    for (std::size_t index = 0; index < declared.get().value_or(BufferRanges()).size(); ++index) {
        const Binding<BufferArgument> range{
            [declared, index] {
                const auto ranges = declared.get();
                return ranges && index < ranges->size() ? (*ranges)[index] : BufferArgument{};
            },
            [declared, index, label = row.label](const BufferArgument& value, const QString& /*label*/) {
                auto ranges = declared.get();
                ranges->at(index) = value;
                declared.set(ranges, label);
            }};
        const auto remove = [launch, list, index, key, label = row.label] {
            Kernel edited = launch.get();
            removeDeclaredRange(*(edited.*list), index, key, edited.formulas);
            launch.set(edited, label);
        };
        const QString name = QString("%1.%2").arg(row.objectName).arg(index);
        form.addChoice({name, Form::tr("    buffer"), row.help}, [&draft, range, remove] {
            auto choices = draft.bufferChoices(range.get().start.buffer, draft.freshOperand(),
                                               [range](const BufferName& picked) { range.set({{picked}}, {}); });
            choices.push_back({Form::tr("Remove"), remove});
            return choices;
        });
        addRangeRows(form, draft, name, fmt::format("{}/{}", key, index), range, {});
    }
}

} // namespace

void addAccessRows(Form& form, OperationDraft& draft) {
    const Binding<Kernel> launch{
        [&draft] { return invocationOf(draft.operation) != nullptr ? draft.kernel() : Kernel{}; },
        [&draft](const Kernel& value, const QString& label) {
            draft.change(label,
                         [&](Operation& operation, Document& /*document*/) { *invocationOf(operation) = value; });
        }};
    const auto isMachineCode = [&draft] {
        return draft.kernelFacts() != nullptr && draft.kernelFacts()->isMachineCode;
    };
    const auto isHidden = [&draft] { return draft.kernelFacts() != nullptr && whyHidden(*draft.kernelFacts()); };
    const auto isFoldable = [launch, isHidden] {
        return !isHidden() && !declaresAccesses(launch.get()) && !launch.get().waits;
    };
    form.addHeading(Form::tr("Declared accesses"), isFoldable);
    const auto addRows = [&](const auto& field) {
        Form::Row row{"field." + qt(field.info.key), qt(field.info.label), qt(field.info.help), isFoldable};
        if constexpr (std::is_same_v<decltype(field.member), DeclaredList>) {
            addDeclaredRows(form, draft, row, std::string(field.info.key), launch, field.member);
        } else if (field.info.key == "waits") {
            row.isRelevant = [launch, isMachineCode] { return isMachineCode() || launch.get().waits; };
            addEditor(form, row, launch.member(&Kernel::waits));
        }
    };
    if (kindOf(draft.operation) == Kind::Call) {
        forEachField<Call>(addRows);
    } else {
        forEachField<Kernel>(addRows);
    }
}

void addRangeRows(Form& form, OperationDraft& draft, const QString& name, const std::string& key,
                  const Binding<BufferArgument>& range, const Form::Test& exists) {
    addComputedEditor(
        form,
        {name + ".offset", Form::tr("        offset"), Form::tr("The first element, counted from 0."),
         [&draft, range, key] { return range.get().start.offset == 0 && !draft.book->computes(key + "/offset"); },
         exists},
        range.member(&BufferArgument::start).member(&BufferRef::offset), draft.book, key + "/offset");
    addComputedEditor(form,
                      {name + ".count", Form::tr("        range"),
                       Form::tr("How many elements the kernel touches from there. Only the rules use this: kernels on "
                                "separate ranges of one buffer do not race."),
                       [range] { return !range.get().count; }, exists},
                      range.member(&BufferArgument::count), draft.book, key + "/count");
}

} // namespace heddle::ui
