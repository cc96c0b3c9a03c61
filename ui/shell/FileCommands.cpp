#include "ui/shell/FileCommands.h"

#include "engine/trace/Trace.h"
#include "ui/shell/Examples.h"
#include "ui/shell/export/ExportMenu.h"
#include "ui/widgets/Text.h"

#include <QFileDialog>
#include <QMenu>
#include <QMessageBox>
#include <QSettings>

namespace heddle::ui {
namespace {

constexpr auto recentFilesKey = "recentFiles";

Paths allButFirst(const QStringList& paths) {
    Paths others(paths.size() - 1);
    std::transform(paths.begin() + 1, paths.end(), others.begin(), [](const QString& path) { return FilePath(path); });
    return others;
}

} // namespace

FileCommands::FileCommands(Session& session, QWidget& window)
    : m_session(session), m_window(window), m_join(new QAction(this)) {
    const auto offerJoin = [this] {
        const TraceSource source = m_session.trace.get()->source;
        std::error_code unknown;
        const bool isOneFile = m_session.files.otherPaths().empty() && !is_directory(m_session.files.path(), unknown);
        m_join->setEnabled(isOneFile && (source == TraceSource::Dump || source == TraceSource::ChromeTrace ||
                                         source == TraceSource::Nsys));
        m_join->setText(source == TraceSource::ChromeTrace || source == TraceSource::Nsys ? tr("Join a dump…")
                                                                                          : tr("Join a trace…"));
    };
    offerJoin();
    connect(&session.trace, &TraceState::loaded, this, offerJoin);
    connect(&session.files, &FileState::pathChanged, this, offerJoin);
    connect(m_join, &QAction::triggered, this, &FileCommands::chooseAndJoin);
    connect(&session.files, &FileState::pathChanged, this, &FileCommands::remember);
}

void FileCommands::fillMenu(QMenu& menu, const QList<QAction*>& recording) {
    menu.addAction(tr("New"), QKeySequence::New, this, &FileCommands::create);
    menu.addAction(tr("Open…"), QKeySequence::Open, this, &FileCommands::chooseAndOpen);
    menu.addAction(tr("Open in a new window…"), Qt::CTRL | Qt::SHIFT | Qt::Key_O, this, [this] {
        if (const QStringList paths = chooseFiles(); !paths.isEmpty()) {
            emit windowWanted(paths.front(), allButFirst(paths));
        }
    });
    QMenu* recent = menu.addMenu(tr("Open recent"));
    listRecent(*recent);
    connect(
        &m_session.files, &FileState::pathChanged, recent, [this, recent] { listRecent(*recent); },
        Qt::QueuedConnection);
    QMenu* examples = menu.addMenu(tr("Open example"));
    for (const Example& example : shippedExamples()) {
        examples->addAction(plainCaption(example.title), this, [this, &example] { open(example.file.filePath()); });
    }
    examples->setEnabled(!examples->isEmpty());
    menu.addAction(m_join);
    menu.addSeparator();
    menu.addActions(recording);
    menu.addSeparator();
    QAction* save = menu.addAction(tr("Save"), QKeySequence::Save, this, &FileCommands::save);
    QAction* saveAs = menu.addAction(tr("Save as…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S, this, &FileCommands::saveAs);
    QAction* saveRun = menu.addAction(tr("Save recording…"), this, &FileCommands::saveRecording);
    saveRun->setEnabled(false);
    connect(&m_session.trace, &TraceState::runChanged, saveRun, [=, this] {
        save->setEnabled(!m_session.document.isReadOnly());
        saveAs->setEnabled(!m_session.document.isReadOnly());
        saveRun->setEnabled(m_session.trace.run() != nullptr && !m_session.document.isReadOnly());
    });
    auto* exports = new ExportMenu(m_session, std::bind_front(&FileCommands::askWhereToSave, this), &menu);
    connect(exports, &ExportMenu::exported, this, &FileCommands::saved);
    menu.addMenu(exports);
}

void FileCommands::listRecent(QMenu& menu) {
    menu.clear();
    for (const std::filesystem::path& path : recentFiles()) {
        menu.addAction(plainCaption(displayName(path)), this, [this, path] { open(path); });
    }
    menu.setEnabled(!menu.isEmpty());
}

void FileCommands::create() {
    if (mayDiscard()) {
        m_session.reset();
    }
}

QStringList FileCommands::chooseFiles() const {
    return QFileDialog::getOpenFileNames(&m_window, tr("Open"), folderForQt(m_session.document.folder()),
                                         tr("Documents, recordings, dumps and traces (*.heddle *.hrec *.dot *.gv "
                                            "*.json *.sqlite *.nsys-rep *.gz);;All files (*)"));
}

void FileCommands::chooseAndOpen() {
    openAll(chooseFiles());
}

void FileCommands::chooseAndJoin() {
    const bool wantsDump = m_session.trace.get()->source != TraceSource::Dump;
    const QString other =
        QFileDialog::getOpenFileName(&m_window, m_join->iconText(), folderForQt(m_session.document.folder()),
                                     wantsDump ? tr("Dumps (*.dot *.gv *.gz);;All files (*)")
                                               : tr("Traces (*.json *.sqlite *.nsys-rep *.gz);;All files (*)"));
    if (!other.isEmpty()) {
        open(m_session.files.path(), {FilePath(other)});
    }
}

void FileCommands::open(const FilePath& path, const Paths& others) {
    if (!mayDiscard()) {
        return;
    }
    Paths joined;
    for (const std::filesystem::path& other : others) {
        if (path.extension() == ".heddle" || other.extension() == ".heddle") {
            emit windowWanted(absolutePath(other), {});
        } else {
            joined.push_back(absolutePath(other));
        }
    }
    m_session.files.open(absolutePath(path), joined);
}

void FileCommands::openAll(const QStringList& paths) {
    if (!paths.isEmpty()) {
        open(paths.front(), allButFirst(paths));
    }
}

bool FileCommands::mayDiscard() {
    QStringList unsaved = m_session.linkedEdits.names();
    if (!m_session.document.undoStack().isClean()) {
        unsaved.prepend(fileName());
    }
    if (unsaved.isEmpty()) {
        return true;
    }
    QMessageBox question(QMessageBox::NoIcon, tr("Unsaved changes"),
                         tr("Save the changes to %1?").arg(unsaved.join(", ")),
                         QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, &m_window);
    question.setTextFormat(Qt::PlainText);
    question.setDefaultButton(QMessageBox::Save);
    const int answer = question.exec();
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

bool FileCommands::showsExample() const {
    return exampleAt(m_session.files.path()) != nullptr;
}

bool FileCommands::save() {
    const bool onlyLinkedChanged = !m_session.linkedEdits.names().isEmpty() && m_session.document.undoStack().isClean();
    // The linked files come last, so that a refusal to save one stays on show.
    return (onlyLinkedChanged || saveDocument()) && m_session.linkedEdits.saveAll();
}

bool FileCommands::saveDocument() {
    const bool needsName = m_session.files.path().empty() || m_session.document.isRecorded() || showsExample();
    return needsName ? saveAs() : saveTo(m_session.files.path());
}

bool FileCommands::saveAs() {
    const FilePath path = askWhereToSave(tr("Save as"), tr("Heddle documents (*.heddle)"), "heddle");
    return !path.empty() && saveTo(path);
}

bool FileCommands::saveTo(const FilePath& path) {
    // What the session has to say, such as that it kept another program's edit, must stay on show.
    bool hasRemarked = false;
    const QObject listener;
    connect(&m_session.messages, &Messages::problem, &listener, [&] { hasRemarked = true; });
    const bool done = m_session.files.save(path);
    if (done && !hasRemarked) {
        emit saved(displayName(path));
    }
    return done;
}

void FileCommands::saveRecording() {
    const FilePath path = askWhereToSave(tr("Save recording"), tr("Heddle recordings (*.hrec)"), "hrec");
    if (!path.empty() && m_session.files.saveRecording(path)) {
        emit saved(displayName(path));
    }
}

FilePath FileCommands::askWhereToSave(const QString& title, const QString& filter, const QString& suffix) const {
    const bool hasFolder = !m_session.files.path().empty() && !showsExample();
    QFileDialog dialog(&m_window, title, hasFolder ? folderForQt(m_session.document.folder()) : QDir::homePath(),
                       filter);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(suffix);
    dialog.selectFile(QFileInfo(fileName()).completeBaseName() + '.' + suffix);
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0) : QString();
}

QString FileCommands::fileName() const {
    return m_session.files.path().empty() ? tr("Untitled") : displayName(m_session.files.path().filename());
}

Paths FileCommands::recentFiles() {
    // A list of one string is read back as that string.
    const QVariant stored = QSettings().value(recentFilesKey);
    Paths files;
    for (const QVariant& name : stored.typeId() == QMetaType::QString ? QVariantList{stored} : stored.toList()) {
        files.emplace_back(name.toByteArray().toStdString());
    }
    return files;
}

void FileCommands::remember() {
    constexpr qsizetype maxRecent = 8;
    if (m_session.files.path().empty() || showsExample()) {
        return;
    }
    const std::filesystem::path newest = absolutePath(m_session.files.path());
    QVariantList files{QByteArray(newest.c_str())};
    for (const std::filesystem::path& file : recentFiles()) {
        if (file != newest) {
            files << QByteArray(file.c_str());
        }
    }
    QSettings().setValue(recentFilesKey, files.mid(0, maxRecent));
}

} // namespace heddle::ui
