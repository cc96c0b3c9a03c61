#pragma once

#include "ui/model/TraceState.h"

namespace heddle::ui {

/// Which files are open. It reads them on another thread, and saves the document and the runs.
class FileState : public QObject {
    Q_OBJECT

public:
    FileState(DocumentState& document, const TraceState& trace, Messages& messages)
        : m_document(document), m_trace(trace), m_messages(messages) {}

    /// The file that was opened or saved last; empty for a new document.
    const FilePath& path() const { return m_path; }
    /// The rest of the files that were opened together.
    const Paths& otherPaths() const { return m_otherPaths; }
    /// All those and the linked files, which no export may replace.
    Paths inputFiles() const;

    /// Ends with `opened`, or with `problem` and no change. The newest request wins. A document is shown with the
    /// recording of the same name beside it. With `others`, they are a dump and a trace, or a job's files.
    void open(const FilePath& path, const Paths& others = {});
    /// Reads the document's file again. What it holds replaces the document as one undo step.
    void reload();
    bool isOpening() const { return m_opening != 0; }
    void cancelOpening();
    /// Reads a trace's file again as it grows. The graph, scope and selection stay.
    void reread();
    /// Names one of a program's graphs, keeps the name beside the file, and turns to it. On failure it emits `problem`.
    void nameGraph(const GraphName& graph, const GraphName& name);
    bool isReading() const { return isOpening() || m_rereading; }

    /// These replace the file atomically. On failure they emit `problem` and return false. If another program has
    /// changed the document's file, `save` first copies that version aside, and says so.
    bool save(const FilePath& path);
    bool saveRecording(const FilePath& path);
    /// Supplies the journal entries for `saveRecording`. If it is not set, the recorded entries are saved.
    void setJournalToSave(std::function<std::vector<JournalEntry>()> source) { m_journalToSave = std::move(source); }

    /// Takes the paths of a file that is now on show. Session emits `pathChanged`.
    void load(const OpenedFile& file);

signals:
    void openingChanged();
    void pathChanged();
    /// These two are for Session, which moves the contents into its parts.
    void fileRead(heddle::ui::OpenedFile& file);
    void traceReread(heddle::ui::OpenedFile& file);

private:
    void read(const FilePath& path, const Paths& others, std::function<void(OpenedFile&)> take);
    void reread(const GraphName& preferred);
    bool keepOutsideEdits();
    bool write(const FilePath& path, const std::string& bytes, bool mayReplaceOpenFile);

    DocumentState& m_document;
    const TraceState& m_trace;
    Messages& m_messages;
    FilePath m_path;
    Paths m_otherPaths;
    /// When that file had last changed, as it was read or saved.
    std::filesystem::file_time_type m_changeTime;
    std::function<std::vector<JournalEntry>()> m_journalToSave;
    int m_opening = 0;
    int m_lastOpen = 0;
    /// Counts the files that were shown.
    std::uint64_t m_shown = 0;
    bool m_rereading = false;
    bool m_rereadAgain = false;
};

} // namespace heddle::ui
