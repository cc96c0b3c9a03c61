#pragma once

#include "ui/inspector/ArgumentRows.h"
#include "ui/inspector/FunctionRows.h"

namespace heddle::ui {

/// Edits an operation of any kind, by the descriptions in Fields.h. It changes nothing itself: it emits `edited`, and
/// its owner applies that and calls `display` again.
class OperationForm : public Form {
    Q_OBJECT

public:
    /// Whether the form may offer library kernels and new buffers, which change the document too.
    enum class Reach : std::uint8_t { OperationOnly, Document };

    explicit OperationForm(Reach reach = Reach::OperationOnly, QWidget* parent = nullptr);

    /// Keeps copies of what it needs, but with Reach::Document it refers to the document until the next call. `graph`,
    /// if given, supplies the conditionals whose handles a kernel can take. The editors are kept, with their focus,
    /// unless the kind or the kernel's parameters have changed.
    void display(const Operation& operation, const Document& document, const SourceFacts* facts,
                 const Graph* graph = nullptr);
    /// Several operations of one kind. A change to a field applies to them all, and comes as `editedTogether`.
    void displayTogether(std::vector<Operation> operations, const Document& document, const SourceFacts* facts,
                         const Graph* graph);

signals:
    void editedTogether(const std::vector<heddle::ui::OperationEdit>& edits);
    void edited(const heddle::ui::OperationEdit& edit);

private:
    void forEachSubject(const std::function<void()>& visit) override { m_draft.forEachPeer(visit); }
    bool sharesArguments() const;
    QString layoutKey() const;
    template <class Owner>
    void addRowsFor();
    void addBufferRows(const Row& row, const Binding<BufferRef>& place);
    void addBufferRow(const Row& row, const Binding<BufferName>& name);
    void addBufferRow(const Row& row, const Binding<std::optional<BufferName>>& name);

    OperationDraft m_draft;
    FunctionRows m_functions{*this, m_draft};
    ArgumentRows m_arguments{*this, m_draft};
    QString m_layoutKey;
};

} // namespace heddle::ui
