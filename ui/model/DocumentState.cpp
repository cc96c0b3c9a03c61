#include "ui/model/DocumentState.h"

#include "engine/base/Error.h"
#include "engine/model/Formulas.h"
#include "engine/model/LinkedPaths.h"
#include "engine/model/Signatures.h"
#include "engine/trace/DesignedGraph.h"
#include "ui/model/Discard.h"

#include <QScopedValueRollback>

#include <algorithm>

namespace heddle::ui {
namespace {

Document rebased(Document document, const std::filesystem::path& from, const std::filesystem::path& to) {
    if (!from.empty() && from != to) {
        rebasePaths(document, from, to);
    }
    return document;
}

} // namespace

/// An undo step is the document before and after. The two share everything that the edit did not touch.
class DocumentState::Step : public QUndoCommand {
public:
    Step(DocumentState& state, const QString& label, Document after, MergeKey merge)
        : QUndoCommand(label), m_state(state), m_after(std::move(after)), m_merge(std::move(merge)) {}
    ~Step() override {
        discard(std::make_unique<std::array<Document, 2>>(std::array{std::move(m_before), std::move(m_after)}));
    }

    void undo() override {
        // The user agreed to the code as it was after this step.
        m_state.m_allowsHostCode = m_state.m_allowsHostCode && (m_followsConsent || m_after.build == m_before.build);
        m_state.adopt(rebased(m_before, m_folder, m_state.folder()), m_graphIndex);
    }
    void redo() override {
        m_state.m_allowsHostCode = m_state.m_allowsHostCode && !m_endsConsent;
        m_state.adopt(rebased(m_after, m_folder, m_state.folder()), m_graphIndex);
    }
    const Graph* graphBefore(std::size_t index) const {
        return index == m_graphIndex ? &m_before.graphs[index] : nullptr;
    }
    int id() const override { return m_merge.text.empty() ? -1 : 1; }

    bool mergeWith(const QUndoCommand* other) override {
        const auto& next = static_cast<const Step&>(*other);
        if (next.m_merge != m_merge || next.m_epoch != m_epoch || next.m_graphIndex != m_graphIndex) {
            return false;
        }
        m_after = next.m_after;
        return true;
    }

private:
    DocumentState& m_state;
    Document m_before = m_state.m_document;
    Document m_after;
    std::size_t m_graphIndex = m_state.m_graphIndex;
    MergeKey m_merge;
    bool m_endsConsent = !m_state.m_editsOwnCode && m_after.build != m_before.build;
    bool m_followsConsent = m_state.m_allowsHostCode && !m_endsConsent;
    int m_epoch = m_state.m_mergeEpoch;
    std::filesystem::path m_folder = m_state.folder();
};

void DocumentState::load(OpenedFile& file) {
    m_undo.clear();
    m_document = std::move(file.document);
    m_document.linked.allowsHostCode = m_allowsHostCode = false;
    m_trace = file.isObserved() ? file.trace : nullptr;
    m_isRecorded = file.isRecording;
    m_graphIndex = file.graphIndex;
    m_topology = std::move(file.topology);
    m_linker = std::move(file.linker);
    m_usableFacts.reset();
    refresh();
}

void DocumentState::reload(OpenedFile& file) {
    m_allowsHostCode = false;
    m_linker = std::move(file.linker);
    file.document.linked = link(file.document);
    if (file.document != m_document) {
        m_undo.push(new Step(*this, tr("Reload"), std::move(file.document), {}));
    }
    m_undo.setClean();
}

void DocumentState::showGraph(std::size_t index) {
    if (index == m_graphIndex) {
        return;
    }
    if (m_trace) {
        m_graphIndex = std::min(index, m_document.graphs.size() - 1);
        m_topology = topologyOf(m_trace, m_graphIndex);
        emit revised(true);
    } else {
        adopt(m_document, index);
    }
}

bool DocumentState::edit(const QString& label, const DocumentChange& change, const MergeKey& merge) {
    if (isReadOnly()) {
        emit m_messages.problem(tr("This graph was observed in another program, so it cannot be edited."));
        return false;
    }
    Document edited = m_document;
    try {
        change(edited, edited.graphs[m_graphIndex]);
        if (edited.graphs.empty()) {
            throw Error("A document needs at least one graph.");
        }
        resolve(edited, &m_document);
    } catch (const Error& error) {
        emit m_messages.problem(QString::fromUtf8(error.what()));
        return false;
    }
    if (edited != m_document) {
        m_undo.push(new Step(*this, label, std::move(edited), merge));
    }
    return true;
}

bool DocumentState::editOwnCode(const QString& label, const DocumentChange& change, const MergeKey& merge) {
    const QScopedValueRollback own(m_editsOwnCode, true);
    return edit(label, change, merge);
}

void DocumentState::adopt(Document document, std::size_t graphIndex) {
    graphIndex = std::min(graphIndex, document.graphs.size() - 1);
    const bool turned = graphIndex != m_graphIndex || (document.graphs.size() != m_document.graphs.size() &&
                                                       document.graphs[graphIndex].name != graph().name);
    document.linked = link(document);
    if (document.currentFacts() == nullptr && m_document.facts &&
        (*m_document.facts)->sourceHash == document.codeHash()) {
        takeFacts(document, *m_document.facts);
        document.linked = link(document);
    }
    m_document = std::move(document);
    m_graphIndex = graphIndex;
    m_topology = makeDiscarded<Topology>(m_document.graphs[m_graphIndex]);
    refresh();
    emit revised(turned);
    emit edited();
}

const Graph* DocumentState::graphBeforeLastEdit() const {
    const auto* last = static_cast<const Step*>(m_undo.command(m_undo.index() - 1));
    return last != nullptr ? last->graphBefore(m_graphIndex) : nullptr;
}

const TracePointer& DocumentState::described() const {
    if (!m_described && m_document.snapshot) {
        Trace trace;
        addDesignedGraph(trace, m_document, *m_topology);
        m_described = share(std::move(trace));
    }
    return m_described;
}

void DocumentState::refresh() {
    m_described.reset();
    if (m_document.facts && (*m_document.facts)->compiled()) {
        m_usableFacts = m_document.facts;
    } else if (m_usableFacts) {
        // An undo may have gone back to arguments in an older order.
        for (KernelFacts& kernel : m_usableFacts->edit().kernels) {
            if (const std::vector<Parameter>* parameters = signatureOf(m_document, kernel.name)) {
                kernel.parameters = *parameters;
            }
        }
    }
    watchLinkedFiles();
}

bool DocumentState::needsCompiling() const {
    // A recording lacks its linked binaries, so its own facts are the better ones.
    return m_document.hasCode() && (m_isRecorded ? m_document.currentFacts() == nullptr : m_document.needsCompiling());
}

void DocumentState::setFacts(SourceFacts facts) {
    if (m_trace || facts.sourceHash != m_document.codeHash()) {
        return;
    }
    Document next = m_document;
    const std::vector<std::string> notices = takeFacts(next, std::move(facts));
    if (next.graphs != m_document.graphs || next.streamPrograms != m_document.streamPrograms ||
        link(next) != next.linked) {
        adopt(std::move(next), m_graphIndex);
    } else {
        m_document.facts = std::move(next.facts);
        m_document.signatures = std::move(next.signatures);
        refresh();
        emit revised(false);
    }
    for (const std::string& notice : notices) {
        emit m_messages.problem(QString::fromStdString(notice));
    }
}

Document DocumentState::seenFrom(const std::filesystem::path& target) const {
    return rebased(m_document, folder(), target);
}

void DocumentState::noteSaved(const std::filesystem::path& target) {
    Document moved = seenFrom(target);
    const bool wasRecorded = std::exchange(m_isRecorded, false);
    if (target != folder()) {
        m_linker = wasRecorded ? Linker(target) : m_linker.movedTo(target);
    }
    if (moved != m_document) {
        endMerge();
        adopt(std::move(moved), m_graphIndex);
    }
    relink();
    m_undo.setClean();
}

void DocumentState::allowFilesOutsideFolder() {
    m_linker = Linker(folder(), FileAccess::Anywhere);
    relink();
}

void DocumentState::allowHostCode() {
    m_allowsHostCode = true;
    m_document.linked.allowsHostCode = true;
}

bool DocumentState::mayRun(const Graph& graph, const std::function<void()>& proceed) {
    if (m_allowsHostCode ||
        std::ranges::none_of(graph.nodes, [](const auto& node) { return node->kind() == Kind::Call; })) {
        return true;
    }
    emit m_messages.hostCodeConsentNeeded(proceed);
    return false;
}

LinkedFiles DocumentState::link(const Document& document) {
    LinkedFiles linked = m_isRecorded ? document.linked : m_linker.link(document);
    // The consent outlasts the linker, which Save As and the consent to outside files replace.
    linked.allowsHostCode = m_allowsHostCode;
    return linked;
}

void DocumentState::relink() {
    if (link(m_document) != m_document.linked) {
        adopt(m_document, m_graphIndex);
    }
    watchLinkedFiles();
}

void DocumentState::watchLinkedFiles() {
    m_watch.watch(m_isRecorded || folder().empty() ? Paths() : linkedPaths(m_document.linked, folder()));
}

} // namespace heddle::ui
