#include "ui/session/Session.h"

#include "engine/base/Error.h"
#include "engine/document/DocumentFile.h"
#include "engine/graph/Edits.h"
#include "engine/recording/RecordingFile.h"
#include "ui/session/AtomicFile.h"
#include "ui/session/Background.h"
#include "ui/session/SessionState.h"

#include <QDir>
#include <QFileInfo>

namespace heddle::ui {

Session::Loaded::Loaded(FileContents contents, const QString& path, const GraphName& preferred)
    : path(path),
      document(documentOf(contents)),
      linker(path.isEmpty() ? std::filesystem::path() : QFileInfo(path).filesystemAbsolutePath()),
      isRecording(!std::holds_alternative<Document>(contents)) {
    if (auto* observed = std::get_if<ProfilePointer>(&contents)) {
        profile = std::move(*observed);
        const auto named = std::ranges::find(document.definitions, preferred, &Graph::name);
        if (named != document.definitions.end()) {
            definition = named - document.definitions.begin();
        } else if (const Ref<ObservedGraph> busiest = busiestGraph(*profile)) {
            definition = busiest.index;
        }
        topology = topologyOf(profile, definition);
        shown = analyseGraph(*profile, definition);
        return;
    }
    topology = std::make_shared<Topology>(document.definitions.front());
    if (auto* runs = std::get_if<Recording>(&contents)) {
        setRecording(std::move(*runs));
    } else {
        document.linked = linker.link(document);
    }
}

void Session::Loaded::setRecording(Recording runs) {
    recording = std::move(runs);
    shown = {.run = {.run = recording.latest()}, .analysis = analysisOf(recording.latest())};
    baselineAnalysis = analysisOf(recording.baseline);
}

Session::Loaded Session::Loaded::read(const QString& path, const QString& joinedPath, const GraphName& preferred) {
    Loaded loaded;
    try {
        const QFileInfo file(path);
        loaded = Loaded(joinedPath.isEmpty()
                            ? openFile(file.filesystemFilePath())
                            : openTogether(file.filesystemFilePath(), QFileInfo(joinedPath).filesystemFilePath()),
                        path, preferred);
        loaded.joinedPath = joinedPath;
        const QFileInfo beside(file.dir(), file.completeBaseName() + ".hrec");
        if (!loaded.isRecording && beside.isFile()) {
            FileContents contents = openFile(beside.filesystemFilePath());
            if (auto* runs = std::get_if<Recording>(&contents)) {
                loaded.setRecording(std::move(*runs));
            }
        }
    } catch (const Error& error) {
        loaded.trouble = error.what();
    } catch (const std::bad_alloc&) {
        loaded.trouble = path.toStdString() + ": there is not enough memory to read it";
    }
    return loaded;
}

void Session::open(const QString& path, const QString& joinedPath) {
    m_opening = ++m_lastOpen;
    emit openingChanged();
    inBackground(
        this, [path, joinedPath] { return Loaded::read(path, joinedPath); },
        [this, request = m_opening](Loaded loaded) {
            if (request != m_opening) {
                return;
            }
            cancelOpening();
            const std::string trouble = loaded.trouble;
            if (loaded.topology) {
                replace(std::move(loaded));
            }
            if (!trouble.empty()) {
                emit problem(QString::fromStdString(trouble));
            }
        });
}

void Session::cancelOpening() {
    if (std::exchange(m_opening, 0) != 0) {
        emit openingChanged();
    }
}

const QString& Session::joinedPath() const {
    return m_state->joinedPath;
}

const std::vector<Happening>& Session::recordedHappenings() const {
    return m_state->happenings;
}

void Session::setHappeningsToSave(std::function<std::vector<Happening>()> source) {
    m_state->happeningsToSave = std::move(source);
}

bool Session::writeAtomically(const QString& path, const std::string& bytes) {
    const QString trouble = replaceFile(path, bytes);
    if (!trouble.isEmpty()) {
        emit problem(tr("%1 was not saved: %2.").arg(path, trouble));
    }
    return trouble.isEmpty();
}

Document Session::rebased(Document document, const std::filesystem::path& from) const {
    if (!from.empty() && from != folder()) {
        rebasePaths(document, from, folder());
    }
    return document;
}

bool Session::keepOutsideEdits() {
    const QFileInfo file(m_path);
    if (!file.exists() || file.lastModified() == m_pathChanged) {
        return true;
    }
    const auto pathOf = [&](const std::string& name) {
        return file.dir().filePath(QString::fromStdString(name) + '.' + file.suffix());
    };
    const QString copy = pathOf(uniqueName(file.completeBaseName().toStdString() + "-outside-edit",
                                           [&](const std::string& name) { return QFileInfo::exists(pathOf(name)); }));
    const bool kept = QFile::copy(m_path, copy);
    emit problem(kept ? tr("Another program had changed %1. That version is kept as %2.")
                            .arg(file.fileName(), QFileInfo(copy).fileName())
                      : tr("%1 was not saved: another program has changed it. Use Save As.").arg(file.fileName()));
    return kept;
}

bool Session::save(const QString& path) {
    if (isReadOnly()) {
        emit problem(tr("An observed graph has no code or buffers to save as a document. Export it instead."));
        return false;
    }
    const std::filesystem::path source = folder();
    const std::filesystem::path target = QFileInfo(path).filesystemAbsolutePath();
    Document moved = m_document;
    if (!source.empty() && target != source) {
        rebasePaths(moved, source, target);
    }
    if ((path == m_path && !keepOutsideEdits()) || !writeAtomically(path, writeDocument(moved))) {
        return false;
    }
    m_path = path;
    m_pathChanged = QFileInfo(path).lastModified();
    const bool wasRecording = std::exchange(m_showsRecording, false);
    if (target != source) {
        // Files that were being read are not a new risk for now lying outside the folder.
        const bool allWereRead =
            !m_document.linked.files.empty() && m_document.linked.problems.empty() && !wasRecording;
        m_linker = Linker(target, allWereRead ? FileAccess::Anywhere : m_linker.access());
    }
    if (moved != m_document) {
        endMerge();
        adopt(std::move(moved), m_definition);
    }
    relink();
    m_undo.setClean();
    emit pathChanged();
    return true;
}

void Session::allowFilesOutsideFolder() {
    m_linker = Linker(folder(), FileAccess::Anywhere);
    relink();
}

void Session::relink() {
    if (!m_showsRecording && m_linker.link(m_document) != m_document.linked) {
        adopt(m_document, m_definition);
    }
    watchLinkedFiles();
}

/// Folders too, since a watch ends when its file is replaced, and a missing file may yet appear.
void Session::watchLinkedFiles() {
    QSet<QString> wanted;
    const auto add = [&](const std::string& path) {
        const QFileInfo file(folder() / path);
        wanted << file.absoluteFilePath() << file.absolutePath();
    };
    if (!m_showsRecording && !folder().empty()) {
        std::ranges::for_each(m_document.linked.files, add, &LinkedFile::path);
        std::ranges::for_each(m_document.linked.problems, add, &LinkProblem::path);
    }
    for (const QString& watched : m_watcher.files() + m_watcher.directories()) {
        if (!wanted.remove(watched)) {
            m_watcher.removePath(watched);
        }
    }
    for (const QString& path : wanted) {
        if (QFileInfo::exists(path)) {
            m_watcher.addPath(path);
        }
    }
}

bool Session::saveRecording(const QString& path) {
    if (isReadOnly()) {
        emit problem(tr("This is already saved, as %1.").arg(m_path));
        return false;
    }
    if (!m_run) {
        emit problem(tr("There is no run to save yet. Press Run first."));
        return false;
    }
    Recording recording{.runs = {m_run}, .baseline = m_baseline};
    recording.happenings = m_state->happeningsToSave ? m_state->happeningsToSave() : m_state->happenings;
    if (m_baseline && m_baseline != m_run) {
        recording.runs.insert(recording.runs.begin(), m_baseline);
    }
    return writeAtomically(path, writeRecording(recording));
}

} // namespace heddle::ui
