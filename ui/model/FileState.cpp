#include "ui/model/FileState.h"

#include "engine/base/Error.h"
#include "engine/base/Files.h"
#include "engine/base/OutputFile.h"
#include "engine/formats/GraphNames.h"
#include "engine/formats/OpenJob.h"
#include "engine/formats/heddle/DocumentFile.h"
#include "engine/formats/hrec/RecordingFile.h"
#include "engine/model/Edits.h"
#include "engine/model/LinkedPaths.h"
#include "engine/trace/Trace.h"

namespace heddle::ui {

void FileState::load(const OpenedFile& file) {
    m_path = file.path;
    m_otherPaths = file.otherPaths;
    m_changeTime = changeTime(m_path);
    m_rereading = m_rereadAgain = false;
    ++m_shown;
}

void FileState::open(const FilePath& path, const Paths& others) {
    read(path, others, [this](OpenedFile& file) { emit fileRead(file); });
}

void FileState::reload() {
    read(m_path, m_otherPaths, [this](OpenedFile& file) {
        // Another program may have put a recording in the document's place.
        if (file.isRecording || m_document.isRecorded()) {
            emit fileRead(file);
            return;
        }
        load(file);
        m_document.reload(file);
        emit pathChanged();
    });
}

void FileState::read(const FilePath& path, const Paths& others, std::function<void(OpenedFile&)> take) {
    m_opening = ++m_lastOpen;
    emit openingChanged();
    inBackground(
        this, [path, others] { return OpenedFile::read(path, others); },
        [this, request = m_opening, take = std::move(take)](OpenedFile file) {
            if (request != m_opening) {
                return;
            }
            cancelOpening();
            if (file.topology) {
                take(file);
            }
            if (!file.error.empty()) {
                emit m_messages.problem(QString::fromStdString(file.error));
            }
        });
}

void FileState::cancelOpening() {
    if (std::exchange(m_opening, 0) != 0) {
        emit openingChanged();
    }
}

void FileState::nameGraph(const GraphName& graph, const GraphName& name) try {
    const Trace& trace = *m_trace.get();
    const std::vector<Graph>& graphs = trace.document.graphs;
    const Ref<ObservedGraph> named{
        static_cast<std::uint32_t>(std::ranges::find(graphs, graph, &Graph::name) - graphs.begin())};
    if (named.index < trace.graphs.size()) {
        giveName(trace, named, name, m_path);
        reread(name.text.empty() ? trace[named].originalName.value_or(graph) : name);
    }
} catch (const Error& error) {
    emit m_messages.problem(tr("The graph keeps its name: %1.").arg(error.what()));
}

void FileState::reread() {
    reread(m_trace.get()->graphs.empty() ? GraphName("") : m_document.graph().name);
}

void FileState::reread(const GraphName& preferred) {
    if (!m_document.isReadOnly()) {
        return;
    }
    m_rereadAgain = std::exchange(m_rereading, true);
    if (m_rereadAgain) {
        return;
    }
    inBackground(
        this, [path = m_path, others = m_otherPaths, preferred] { return OpenedFile::read(path, others, preferred); },
        [this, shown = m_shown](OpenedFile file) {
            if (shown != m_shown) {
                return;
            }
            m_rereading = false;
            if (file.isObserved()) {
                emit traceReread(file);
            } else if (!file.error.empty() && !m_trace.get()->processes.empty()) {
                // A recording that has only just begun may not be readable yet.
                emit m_messages.problem(QString::fromStdString(file.error));
            }
            if (m_rereadAgain) {
                reread();
            }
        });
}

Paths FileState::inputFiles() const {
    Paths files = linkedPaths(m_document.get().linked, m_document.folder());
    std::ranges::copy(filesNamedBy(m_path, m_otherPaths), std::back_inserter(files));
    return files;
}

bool FileState::write(const FilePath& path, const std::string& bytes, bool mayReplaceOpenFile) try {
    writeOutput(path, bytes,
                mayReplaceOpenFile ? linkedPaths(m_document.get().linked, m_document.folder()) : inputFiles());
    return true;
} catch (const OutputError& error) {
    emit m_messages.problem(tr("%1 was not saved: %2.").arg(displayName(path), error.cause()));
    return false;
}

bool FileState::keepOutsideEdits() {
    if (!fileExists(m_path) || changeTime(m_path) == m_changeTime) {
        return true;
    }
    const auto pathOf = [&](const std::string& name) {
        return m_path.parent_path() / (name + m_path.extension().string());
    };
    const std::filesystem::path copy = pathOf(uniqueName(
        m_path.stem().string() + "-outside-edit", [&](const std::string& name) { return fileExists(pathOf(name)); }));
    const QString name = displayName(m_path.filename());
    try {
        writeOutput(copy, readFile(m_path));
    } catch (const Error& error) {
        emit m_messages.problem(
            tr("%1 was not saved: another program has changed it, and that version cannot be kept (%2). Use Save As.")
                .arg(name, error.what()));
        return false;
    }
    std::error_code unsupported;
    permissions(copy, status(m_path, unsupported).permissions(), unsupported);
    emit m_messages.problem(
        tr("Another program had changed %1. That version is kept as %2.").arg(name, displayName(copy.filename())));
    return true;
}

bool FileState::save(const FilePath& path) {
    if (m_document.isReadOnly()) {
        emit m_messages.problem(
            tr("An observed graph has no code or buffers to save as a document. Export it instead."));
        return false;
    }
    const std::filesystem::path target = absolutePath(path).parent_path();
    if ((path == m_path && !keepOutsideEdits()) ||
        !write(path, writeDocument(m_document.seenFrom(target)), !m_document.isRecorded())) {
        return false;
    }
    m_path = path;
    m_changeTime = changeTime(path);
    m_document.noteSaved(target);
    emit pathChanged();
    return true;
}

bool FileState::saveRecording(const FilePath& path) {
    if (m_document.isReadOnly()) {
        emit m_messages.problem(tr("This is already saved, as %1.").arg(displayName(m_path)));
        return false;
    }
    if (!m_trace.run()) {
        emit m_messages.problem(tr("There is no run to save yet. Press Run first."));
        return false;
    }
    const std::vector<JournalEntry> journal = m_journalToSave ? m_journalToSave() : m_trace.recordedJournal();
    return write(path, writeRecording(latestRun(m_trace.get()), m_trace.baseline(), journal), m_document.isRecorded());
}

} // namespace heddle::ui
