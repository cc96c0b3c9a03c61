#pragma once

#include "ui/model/FileWatch.h"
#include "ui/model/Messages.h"
#include "ui/model/OpenedFile.h"

#include <QUndoStack>

namespace heddle::ui {

/// Edits in a row with the same non-empty key make one undo step, as the keystrokes of a word or the moves of a drag.
using MergeKey = Name<struct MergeTag>;
/// The graph is the one on show inside the document. Adding or removing a graph invalidates it.
using DocumentChange = std::function<void(Document&, Graph&)>;

/// The open document with its history, and which of its graphs is on show.
class DocumentState : public QObject {
    Q_OBJECT

public:
    explicit DocumentState(Messages& messages) : m_messages(messages) {}

    /// Its formulas and linked files are always up to date: the files are watched, and a change counts as `edited`.
    const Document& get() const { return m_document; }
    std::size_t graphIndex() const { return m_graphIndex; }
    const Graph& graph() const { return m_topology->graph(); }
    const Topology& topology() const { return *m_topology; }
    /// For work on another thread.
    const std::shared_ptr<const Topology>& sharedTopology() const { return m_topology; }
    /// For a snapshot, a trace of the graph on show alone, with its nodes' stacks and names. Null otherwise.
    const TracePointer& described() const;
    void showGraph(std::size_t index);

    /// The graphs of a program cannot be edited, saved or run.
    bool isReadOnly() const { return m_trace != nullptr; }
    /// Whether it came from a recording or a trace, which saving the document must not overwrite.
    bool isRecorded() const { return m_isRecorded; }
    /// One undo step. If `change` throws Error, nothing changes, `problem` is emitted and the result is false.
    bool edit(const QString& label, const DocumentChange& change, const MergeKey& merge = {});
    /// The same, for an edit whose host code the user typed or took from the library. Any other edit that changes the
    /// host code, such as a paste, ends the consent to run it.
    bool editOwnCode(const QString& label, const DocumentChange& change, const MergeKey& merge = {});
    /// The graph on show as it was before the edit that Undo would take back. Null if that was of another graph.
    const Graph* graphBeforeLastEdit() const;
    /// Ends the current run of merged edits.
    void endMerge() { ++m_mergeEpoch; }
    QUndoStack& undoStack() { return m_undo; }
    /// Facts follow the source; they are not part of the history.
    void setFacts(SourceFacts facts);
    bool needsCompiling() const;
    /// Those of the last source that compiled, so that the inspector keeps its parameters while the user types.
    const SourceFacts* usableFacts() const { return m_usableFacts ? &**m_usableFacts : nullptr; }

    /// What the document's paths are relative to. Empty until it has been saved.
    const std::filesystem::path& folder() const { return m_linker.folder(); }
    /// Records the user's consent to read files outside that folder, for this document while it is open.
    void allowFilesOutsideFolder();
    /// Records the user's consent to build and run the host code, until a file is opened or reloaded.
    void allowHostCode();
    /// Whether the graph may run. If it has a call and the user has not agreed, they are asked, and `proceed` follows a
    /// yes.
    bool mayRun(const Graph& graph, const std::function<void()>& proceed);
    /// Reads the linked files that have changed, without waiting for the watch to notice.
    void relink();
    /// The document with its paths made relative to another folder.
    Document seenFrom(const std::filesystem::path& target) const;
    void noteSaved(const std::filesystem::path& target);

    /// Replaces the document and its history. Session emits the signals.
    void load(OpenedFile& file);
    /// Replaces the document as one undo step, after which it counts as saved. Each consent ends, as with `load`.
    void reload(OpenedFile& file);

signals:
    /// For Session, which brings its other parts into line and then emits `changed`. `turned` is true if another graph
    /// is on show, in which node ids mean other things.
    void revised(bool turned);
    /// The document, its facts or the graph on show changed.
    void changed();
    /// The user changed the document, by an edit, undo or redo, or turned to another of its graphs.
    void edited();
    /// A file or a new document was opened. It follows the other signals that this causes.
    void opened();

private:
    class Step;

    void adopt(Document document, std::size_t graphIndex);
    void refresh();
    LinkedFiles link(const Document& document);
    void watchLinkedFiles();

    Messages& m_messages;
    Document m_document;
    /// It holds the topologies of its graphs.
    TracePointer m_trace;
    mutable TracePointer m_described;
    bool m_isRecorded = false;
    bool m_allowsHostCode = false;
    bool m_editsOwnCode = false;
    std::size_t m_graphIndex = 0;
    std::shared_ptr<const Topology> m_topology = std::make_shared<Topology>();
    std::optional<Shared<SourceFacts>> m_usableFacts;
    Linker m_linker;
    FileWatch m_watch{std::chrono::milliseconds(80), [this] { relink(); }};
    QUndoStack m_undo;
    int m_mergeEpoch = 0;
};

} // namespace heddle::ui
