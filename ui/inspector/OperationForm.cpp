#include "ui/inspector/OperationForm.h"

#include <algorithm>

namespace heddle::ui {

OperationForm::OperationForm(Reach reach, QWidget* parent)
    : Form(parent), m_draft(reach == Reach::Document, [this](const std::vector<OperationEdit>& edits) {
          if (m_draft.peers.empty()) {
              emit edited(edits.front());
          } else {
              emit editedTogether(edits);
          }
      }) {}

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
    if constexpr (std::is_base_of_v<Kernel, Owner>) {
        if (sharesArguments()) {
            m_arguments.add();
        }
        if (m_draft.peers.empty()) {
            addAccessRows(*this, m_draft);
        }
    }
}

bool OperationForm::sharesArguments() const {
    const auto isRaw = [](const Argument& argument) { return std::holds_alternative<RawArgument>(argument); };
    return std::ranges::all_of(m_draft.peers, [&](const Operation& peer) {
        const Kernel& other = *invocationOf(peer);
        return m_draft.kernelFacts() != nullptr && other.function == m_draft.kernel().function &&
               std::ranges::none_of(other.arguments, isRaw);
    });
}

void OperationForm::displayTogether(std::vector<Operation> operations, const Document& document,
                                    const SourceFacts* facts, const Graph* graph) {
    m_draft.peers = std::move(operations);
    display(m_draft.peers.front(), document, facts, graph);
}

void OperationForm::display(const Operation& operation, const Document& document, const SourceFacts* facts,
                            const Graph* graph) {
    m_draft.show(operation, document, facts, graph);
    if (invocationOf(operation) != nullptr) {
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
    if (const Kernel* launch = invocationOf(m_draft.operation); launch != nullptr && sharesArguments()) {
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
