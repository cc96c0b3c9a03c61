#include "ui/inspector/OperationForm.h"

namespace heddle::ui {

OperationForm::OperationForm(Reach reach, QWidget* parent)
    : Form(parent), m_draft(reach == Reach::Document, [this](const OperationEdit& edit) { emit edited(edit); }) {}

template <class Owner>
void OperationForm::addRowsFor() {
    // A row that is being discarded may read once more after the kind has changed.
    const Binding<Owner> owner{
        [this] {
            return std::holds_alternative<Owner>(m_draft.operation) ? std::get<Owner>(m_draft.operation) : Owner{};
        },
        [this](const Owner& value, const QString& label) {
            m_draft.change(label, [&](Operation& operation, Document& /*document*/) { operation = value; });
        }};
    addFields(owner, Overloaded{[this](const Row& row, const Binding<FunctionName>&) { m_functions.add(row); },
                                [](const Row&, const Binding<std::vector<Argument>>&) {},
                                [](const Row&, const Binding<std::optional<BufferRanges>>&) {},
                                [this](const Row& row, const Binding<BufferRef>& place) { addBufferRows(row, place); },
                                [this](const Row& row, const Binding<BufferName>& name) { addBufferRow(row, name); },
                                [this](const Row& row, const Binding<std::optional<BufferName>>& name) {
                                    addBufferRow(row, name);
                                },
                                [this](const Row& row, const auto& value) {
                                    if (formulasOf(m_draft.operation) == nullptr) {
                                        addEditor(*this, row, value);
                                    } else if (keyOf(row) != "waits") {
                                        addComputedEditor(*this, row, value, m_draft.book, keyOf(row));
                                    }
                                }});
    if constexpr (std::is_same_v<Owner, Kernel>) {
        m_arguments.add();
        addAccessRows(*this, m_draft, owner);
    }
}

void OperationForm::display(const Operation& operation, const Document& document, const SourceFacts* facts,
                            const Graph* graph) {
    m_draft.show(operation, document, facts, graph);
    if (kindOf(operation) == Kind::Kernel) {
        m_functions.listDeclaredKernels();
    }
    if (const QString key = layoutKey(); std::exchange(m_layoutKey, key) != key) {
        const QString focused =
            focusWidget() != nullptr && focusWidget()->hasFocus() ? focusWidget()->objectName() : "";
        clear();
        std::visit([this]<class Owner>(const Owner&) { addRowsFor<Owner>(); }, m_draft.operation);
        refresh();
        if (auto* successor = focused.isEmpty() ? nullptr : findChild<QWidget*>(focused)) {
            successor->setFocus();
        }
    }
    refresh();
}

QString OperationForm::layoutKey() const {
    QString key = qt(spell(kindOf(m_draft.operation)));
    if (const auto* launch = std::get_if<Kernel>(&m_draft.operation)) {
        key += QString(" %1 %2")
                   .arg(launch->reads ? launch->reads->size() : 0)
                   .arg(launch->writes ? launch->writes->size() : 0) +
               m_arguments.layoutKey();
    }
    return key;
}

void OperationForm::addBufferRow(const Row& row, const Binding<BufferName>& name) {
    addChoice(row, [this, name, label = row.label] {
        return m_draft.bufferChoices(name.get(), m_draft.freshOperand(),
                                     [=](const BufferName& picked) { name.set(picked, label); });
    });
}

void OperationForm::addBufferRow(const Row& row, const Binding<std::optional<BufferName>>& name) {
    addChoice(row, [this, name, label = row.label] {
        auto choices = m_draft.bufferChoices(name.get(), m_draft.freshOperand(),
                                             [=](const BufferName& picked) { name.set(picked, label); });
        choices.insert(choices.begin(), {tr("none"), [=] { name.set(std::nullopt, label); }, !name.get()});
        return choices;
    });
}

void OperationForm::addBufferRows(const Row& row, const Binding<BufferRef>& place) {
    addBufferRow(row, place.member(&BufferRef::buffer));
    const std::string key = keyOf(row) + "/offset";
    addComputedEditor(*this,
                      {row.objectName + ".offset", tr("    offset"), tr("The first element, counted from 0."),
                       [this, place, key] { return place.get().offset == 0 && !m_draft.book->computes(key); }},
                      place.member(&BufferRef::offset), m_draft.book, key);
}

} // namespace heddle::ui
