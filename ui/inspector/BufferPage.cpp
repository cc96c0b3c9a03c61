#include "ui/inspector/Page.h"

#include "engine/analysis/Snapshots.h"
#include "engine/model/BufferData.h"
#include "engine/model/Edits.h"
#include "ui/canvas/Wording.h"
#include "ui/inspector/FieldEditors.h"
#include "ui/widgets/Icons.h"

#include <QAction>
#include <QFileDialog>

#include <fmt/format.h>

#include <algorithm>

namespace heddle::ui {
namespace {

/// The file is mapped, since only a .npy file's header is looked at.
Buffer shapedLikeFile(QFile& file, const Buffer& buffer) {
    const uchar* bytes = file.map(0, file.size());
    if (bytes == nullptr) {
        throw Error(file.size() == 0 ? "it is empty" : utf8(file.errorString()));
    }
    return shapedLike({reinterpret_cast<const char*>(bytes), static_cast<std::size_t>(file.size())}, buffer);
}

Buffer withFile(const Session& session, Buffer buffer, std::string Buffer::* member, const QString& typed) {
    if (typed.isEmpty()) {
        (buffer.*member).clear();
        return buffer;
    }
    if (session.document.folder().empty()) {
        throw Error("Save the document first: the path is kept relative to its folder.");
    }
    const std::filesystem::path whole = (session.document.folder() / FilePath(typed)).lexically_normal();
    const std::string path = whole.lexically_proximate(session.document.folder());
    QFile file(folderForQt(whole.parent_path()) + '/' + qt(whole.filename().native()));
    try {
        if (!QFileInfo(file).isFile()) {
            throw Error("there is no such file");
        }
        if (!file.open(QIODevice::ReadOnly)) {
            throw Error(utf8(file.errorString()));
        }
        buffer = member == &Buffer::file ? shapedLikeFile(file, buffer) : buffer;
    } catch (const Error& error) {
        throw Error(fmt::format("{} cannot be used: {}.", path, error.what()));
    }
    buffer.*member = path;
    return buffer;
}

/// A path, typed or browsed for. The file that a buffer starts from also gives it its shape.
void addBufferFileRow(Form& form, const Form::Row& row, const Session& session, const Binding<Buffer>& buffer,
                      std::string Buffer::* member) {
    TextField* field = form.addText(
        row, [buffer, member] { return qt(buffer.get().*member); },
        [&session, buffer, member, label = row.label](const QString& text) {
            buffer.set(withFile(session, buffer.get(), member, text), label);
        });
    field->showWholeText();
    field->setPlaceholderText(Form::tr("none"));
    QAction* browse = field->addButton(themedIcon("search"), Form::tr("Choose a file"));
    browse->setObjectName(row.objectName + ".browse");
    QObject::connect(browse, &QAction::triggered, field, [field, &session, title = row.label] {
        auto* dialog = new QFileDialog(field, title, folderForQt(session.document.folder()),
                                       Form::tr("NumPy and raw files (*.npy *.bin *.raw);;All files (*)"));
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->setFileMode(QFileDialog::ExistingFile);
        QObject::connect(dialog, &QFileDialog::fileSelected, field, &TextField::enter);
        dialog->open();
    });
}

/// The buffer takes the size of the variable that is picked.
void addVariableRow(Form& form, const Form::Row& row, const Session& session, const Binding<Buffer>& buffer) {
    form.addChoice(row, [&session, buffer, label = row.label] {
        const std::string current = buffer.get().variable;
        const auto unbind = [buffer, label] { buffer.member(&Buffer::variable).set({}, label); };
        std::vector<Choice> choices{{Form::tr("none"), unbind, current.empty()}};
        const SourceFacts* facts = session.document.usableFacts();
        for (const Variable& variable : facts != nullptr ? std::span(facts->variables) : std::span<const Variable>()) {
            const auto bind = [buffer, label, variable] {
                Buffer bound = buffer.get();
                bound.variable = variable.name;
                bound.memory = MemoryKind::Device;
                bound.count = std::max<std::uint64_t>(variable.size.value / sizeOf(bound.type).value, 1);
                buffer.set(bound, label);
            };
            choices.push_back({qt(variable.name), bind, variable.name == current,
                               (variable.isConstant ? "__constant__ · " : "__device__ · ") + qt(variable.size)});
        }
        if (std::ranges::none_of(choices, &Choice::isCurrent)) {
            choices.push_back({Form::tr("%1 (missing)").arg(qt(current)), {}, true});
        }
        return choices;
    });
}

Figures bufferUsers(const Session& session, const BufferName& name) {
    constexpr std::size_t maxListed = 12;
    Figures figures;
    std::size_t users = 0;
    for (const auto& node : session.document.graph().nodes) {
        if (std::ranges::count(buffersUsed(node->operation), name) > 0 && ++users <= maxListed) {
            figures.push_back({cardTitle(*node, session), kindLabel(node->kind()).toLower()});
        }
    }
    if (users == 0 || users > maxListed) {
        figures.push_back(
            {users == 0 ? Form::tr("No node of this graph") : Form::tr("and %1 more").arg(users - maxListed)});
    }
    return figures;
}

void addBufferEditors(Form& form, Session& session, const std::function<Buffer()>& current) {
    const auto book =
        std::make_shared<FormulaBook>([current] { return current().formulas; },
                                      [&session] { return evaluateConstants(session.document.get().constants); });
    const Binding<Buffer> buffer{current, [&session, book](Buffer value, const QString& label) {
                                     book->stamp(value.formulas);
                                     session.document.edit(Form::tr("Change %1").arg(label.toLower()),
                                                           [&](Document& document, Graph& /*graph*/) {
                                                               std::ranges::replace(document.buffers, value.name, value,
                                                                                    &Buffer::name);
                                                           });
                                 }};
    const bool isSavedTensor = current().saved.has_value();
    addFields(buffer, Overloaded{[&](const Form::Row& row, const Binding<std::string>& /*path*/) {
                                     if (isSavedTensor) {
                                         return;
                                     }
                                     if (keyOf(row) == "variable") {
                                         addVariableRow(form, row, session, buffer);
                                         return;
                                     }
                                     addBufferFileRow(form, row, session, buffer,
                                                      keyOf(row) == "file" ? &Buffer::file : &Buffer::reference);
                                 },
                                 [&](const Form::Row& row, const auto& value) {
                                     if (!isSavedTensor || keyOf(row) == "columns" || keyOf(row) == "tolerance") {
                                         addComputedEditor(form, row, value, book, keyOf(row));
                                     }
                                 }});
}

/// A snapshot's tensor keeps its bytes, whatever they are read as.
void addSavedTensorRows(Form& form, Session& session, const std::function<Buffer()>& current) {
    form.addChoice({"field.type", Form::tr("Type"), Form::tr("What its bytes are read as.")}, [&session, current] {
        std::vector<Choice> choices;
        for (std::size_t index = 0; index < spellings(ElementType{}).size(); ++index) {
            const auto type = static_cast<ElementType>(index);
            const bool isCurrent = type == current().type;
            const auto choose = [&session, type, name = current().name] {
                session.document.edit(Form::tr("Change type"), [&](Document& document, Graph& /*graph*/) {
                    reinterpretBuffer(document, name, type);
                });
            };
            choices.push_back({qt(spell(type)) + (isCurrent && current().saved.value_or(SavedTensor{}).isTypeInferred
                                                      ? Form::tr(" (inferred)")
                                                      : ""),
                               choose, isCurrent});
        }
        return choices;
    });
    form.addNote("tensorOrigin", [&session, current] {
        const SourceLine* made = sourceOf(session.document.get(), current());
        return made != nullptr ? Form::tr("Made at %1: %2").arg(qt(placeName(*made)), qt(made->text)) : QString();
    });
}

} // namespace

void addBufferRows(Form& form, Session& session, const BufferName& name) {
    addTitle(form, session, themedIcon("alloc"), always(Form::tr("buffer")), always(qt(name)),
             [&session, name](const QString& text) {
                 const BufferName renamed(utf8(text));
                 editOrThrow(session, Form::tr("Rename buffer"),
                             [&](Document& document, Graph& /*graph*/) { renameBuffer(document, name, renamed); });
                 session.selection.select({.buffer = renamed});
             });
    const auto current = [&session, name] {
        const Buffer* found = session.document.get().find(name);
        return found != nullptr ? *found : Buffer{};
    };
    if (current().saved) {
        addSavedTensorRows(form, session, current);
    }
    if (!session.document.isReadOnly()) {
        addBufferEditors(form, session, current);
    }
    form.addNote("bufferSize", [current] { return Form::tr("%1 in all.").arg(qt(current().size())); });
    addFindings(form, session, [name](const Finding& finding) { return finding.buffer == name; });
    addFigures(form, "users", always(Form::tr("Used by")), [&session, name] { return bufferUsers(session, name); });
}

} // namespace heddle::ui
