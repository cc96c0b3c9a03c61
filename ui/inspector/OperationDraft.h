#pragma once

#include "ui/inspector/FieldEditors.h"

#include <QCoreApplication>

namespace heddle::ui {

/// One change that the user made in an OperationForm.
struct OperationEdit {
    /// For the undo step: "Change grid".
    QString label;
    Operation operation;
    /// What the operation needs the document to gain: a library function's text, and new buffers.
    std::optional<Shared<std::string>> source;
    std::optional<BuildSettings> build;
    std::vector<Buffer> newBuffers;
    /// Which of OperationDraft::peers it changes.
    std::size_t peer = 0;

    void extend(Document& document) const;
};

/// The operation that a form shows, with what its rows must know of the document. It turns their changes into edits.
class OperationDraft {
    Q_DECLARE_TR_FUNCTIONS(OperationDraft)

public:
    using Change = std::function<void(Operation&, Document&)>;

    using Submit = std::function<void(const std::vector<OperationEdit>&)>;

    OperationDraft(bool reachesDocument, Submit submit);

    void show(const Operation& shown, const Document& whole, const SourceFacts* facts, const Graph* graph);
    void change(const QString& field, const Change& apply);
    /// Calls `visit` with each of the peers as `operation`, or once if there are none. Its changes are submitted
    /// together.
    void forEachPeer(const std::function<void()>& visit);
    /// For a change that guesses arguments.
    void addOtherNodes(Document& target) const;
    /// `fresh` is what "New buffer" makes.
    std::vector<Choice> bufferChoices(const std::optional<BufferName>& current, const Buffer& fresh,
                                      const std::function<void(const BufferName&)>& pick);
    Buffer freshOperand() const;
    const Kernel& kernel() const { return *invocationOf(operation); }
    /// Null if the compiler has not described the kernel's function.
    const KernelFacts* kernelFacts() const;

    /// Whether library kernels and new buffers may be offered, which change the document too.
    const bool reachesDocument;
    Operation operation;
    /// The operations that are edited together, of which `operation` is the first. Empty for one alone.
    std::vector<Operation> peers;
    /// Without its graphs, stream programs and facts.
    Document document;
    std::shared_ptr<FormulaBook> book;
    /// The host functions for a call, and otherwise the kernels.
    std::vector<KernelFacts> kernels;
    std::vector<NodeName> conditionals;

private:
    Submit m_submit;
    ConstantValues m_values;
    /// During `forEachPeer`: the edits so far, and whose turn it is.
    std::vector<OperationEdit>* m_batch = nullptr;
    std::size_t m_peer = 0;
    /// Null unless `reachesDocument`. A guess must know what the other nodes do.
    const Document* m_whole = nullptr;
    /// Joins the next edit.
    std::optional<Buffer> m_pendingBuffer;
};

} // namespace heddle::ui
