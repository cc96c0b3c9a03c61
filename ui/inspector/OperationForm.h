#pragma once

#include "engine/graph/Document.h"
#include "ui/inspector/Form.h"

namespace heddle::ui {

template <class T>
struct Binding;

/// One change that the user made in an OperationForm.
struct OperationEdit {
    /// For the undo step: "Change grid".
    QString label;
    Operation operation;
    /// What the operation needs the document to gain: a library kernel's text, and new buffers.
    std::optional<Shared<std::string>> source;
    std::vector<Buffer> newBuffers;

    void extend(Document& document) const;
};

/// Edits an operation of any kind, by the descriptions in Fields.h. It changes nothing itself: it emits `edited`, and
/// its owner applies that and calls `display` again.
class OperationForm : public Form {
    Q_OBJECT

public:
    /// Whether the form may offer library kernels and new buffers, which change the document too.
    enum class Reach : std::uint8_t { OperationOnly, Document };

    explicit OperationForm(Reach reach = Reach::OperationOnly, QWidget* parent = nullptr);

    /// Keeps copies of what it needs. `graph`, if given, supplies the conditionals whose handles a kernel can take.
    /// The editors are kept, with their focus, unless the kind or the kernel's parameters have changed.
    void display(const Operation& operation, const Document& document, const SourceFacts* facts,
                 const Graph* graph = nullptr);

signals:
    void edited(const heddle::ui::OperationEdit& edit);

private:
    using Change = std::function<void(Operation&, Document&)>;

    void change(const QString& field, const Change& apply);
    QString layoutKey() const;
    template <class Owner>
    void addRowsFor();
    void addBufferRows(const Row& row, const Binding<BufferRef>& place);
    void addBufferRow(const Row& row, const Binding<BufferName>& name);
    void addBufferRow(const Row& row, const Binding<std::optional<BufferName>>& name);
    /// `fresh` is what "New buffer" makes.
    std::vector<Choice> bufferChoices(const std::optional<BufferName>& current, const Buffer& fresh,
                                      const std::function<void(const BufferName&)>& pick);
    Buffer freshOperand() const;

    const Kernel& kernel() const { return std::get<Kernel>(m_operation); }
    /// Null if the compiler has not described the kernel's function.
    const KernelFacts* kernelFacts() const;
    std::vector<Choice> functionChoices();
    void chooseFunction(const FunctionName& name);
    void addArgumentRows();
    void addArgumentList();
    void addPointerRows(std::size_t index, const Row& row, const Buffer& fresh);
    void addScalarRow(std::size_t index, const Row& row, const std::optional<Parameter>& parameter);
    std::optional<Argument> argument(std::size_t index) const;
    void setArgument(std::size_t index, const Argument& value);
    /// A number, "null", a buffer's name or a conditional's.
    Argument parseArgument(const QString& text) const;

    Reach m_reach;
    Operation m_operation;
    /// Only the source and the buffers.
    Document m_document;
    /// Joins the next edit.
    std::optional<Buffer> m_pendingBuffer;
    std::vector<KernelFacts> m_kernels;
    std::vector<NodeName> m_conditionals;
    QString m_layoutKey;
};

} // namespace heddle::ui
