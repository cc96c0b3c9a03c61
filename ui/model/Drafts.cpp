#include "ui/model/Drafts.h"

#include "engine/base/Error.h"
#include "engine/base/Files.h"
#include "engine/base/OutputFile.h"
#include "engine/formats/heddle/DocumentFile.h"
#include "ui/model/Background.h"

#include <QUuid>

namespace heddle::ui {
namespace {

constexpr auto draftFile = "draft.heddle";
constexpr auto originFile = "origin";
constexpr auto draftLockFile = "lock";

struct Restored {
    std::optional<Document> edited;
    /// An empty document if the file is gone, or can no longer be read.
    FileContents saved;
    std::string trouble;
};

Restored readDraft(const QString& draft, const FilePath& path) {
    Restored restored;
    try {
        restored.edited = readDocument(readFile(QFileInfo(draft).filesystemFilePath()), draft.toStdString());
        if (!path.empty()) {
            FileContents contents = openFile(path);
            if (hasCode(contents)) {
                restored.saved = std::move(contents);
            }
        }
    } catch (const Error& error) {
        restored.trouble = error.what();
    }
    return restored;
}

} // namespace

Drafts::Drafts(Session& session, const QString& folder, QObject* parent)
    : QObject(parent),
      m_session(session),
      m_parent(folder),
      m_own(m_parent.filePath(QUuid::createUuid().toString(QUuid::WithoutBraces))),
      m_lock(m_own.filePath(draftLockFile)) {
    m_writer.setMaxThreadCount(1);
    m_pause.setSingleShot(true);
    m_pause.setInterval(std::chrono::seconds(1));
    connect(&m_pause, &QTimer::timeout, this, [this] { write(); });
    connect(&session.document, &DocumentState::edited, this, &Drafts::follow, Qt::QueuedConnection);
    connect(&session.document.undoStack(), &QUndoStack::cleanChanged, this, &Drafts::follow);
}

Drafts::~Drafts() {
    m_writer.waitForDone();
    removeNow();
}

void Drafts::follow() {
    if (m_session.document.undoStack().isClean()) {
        m_pause.stop();
        if (std::exchange(m_isWritten, false)) {
            m_writer.start([this] { removeNow(); });
        }
    } else if (!m_pause.isActive()) {
        m_pause.start();
    }
}

void Drafts::write(const std::optional<Draft>& supersedes) {
    if (m_writer.activeThreadCount() > 0 && !supersedes) {
        m_pause.start();
        return;
    }
    m_isWritten = true;
    m_writer.start([this, supersedes, document = m_session.document.get(), path = m_session.files.path()] {
        const QString trouble = writeNow(document, path);
        if (trouble.isEmpty() && supersedes) {
            discard(*supersedes);
        }
        QMetaObject::invokeMethod(this, [this, trouble] {
            if (!std::exchange(m_hasComplained, !trouble.isEmpty()) && m_hasComplained) {
                emit m_session.messages.problem(
                    tr("Unsaved edits would not survive a crash, since %1 cannot be written: %2.")
                        .arg(m_parent.path(), trouble));
            }
        });
    });
}

QString Drafts::writeNow(const Document& document, const FilePath& path) {
    if (!m_lock.isLocked()) {
        if (!m_own.mkpath(".") || !m_lock.tryLock()) {
            return tr("no file can be made there");
        }
        QFile::setPermissions(m_own.path(), QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    }
    try {
        writeOutput(m_own.filesystemPath() / originFile, path.native());
        writeOutput(m_own.filesystemPath() / draftFile, writeDocument(document));
        return {};
    } catch (const OutputError& error) {
        return error.cause();
    }
}

void Drafts::removeNow() {
    m_own.remove(draftFile);
    m_lock.unlock();
    m_own.removeRecursively();
}

std::vector<Draft> Drafts::findAbandoned() const {
    std::vector<Draft> drafts;
    for (const QString& name : m_parent.entryList(QDir::Dirs | QDir::NoDotAndDotDot | QDir::NoSymLinks)) {
        const QDir folder(m_parent.filePath(name));
        const auto lock = std::make_shared<QLockFile>(folder.filePath(draftLockFile));
        // Only the death of its owner makes a lock stale, never its age.
        lock->setStaleLockTime(0);
        if (QFile origin(folder.filePath(originFile));
            folder.exists(draftFile) && origin.open(QFile::ReadOnly) && lock->tryLock()) {
            drafts.push_back(
                {folder, origin.readAll().constData(), QFileInfo(folder.filePath(draftFile)).lastModified(), lock});
        }
    }
    std::ranges::sort(drafts, std::greater(), &Draft::written);
    return drafts;
}

void Drafts::restore(const Draft& draft) {
    inBackground(
        this, [file = draft.folder.filePath(draftFile), path = draft.path] { return readDraft(file, path); },
        [this, draft, written = changeTime(draft.folder.filesystemPath() / draftFile),
         step = m_session.document.undoStack().index()](Restored restored) {
            if (!restored.edited || step != m_session.document.undoStack().index()) {
                emit m_session.messages.problem(tr("The edits were not restored, and will be offered again. %1")
                                                    .arg(QString::fromStdString(restored.trouble)));
                return;
            }
            m_session.reset(restored.saved, draft.path);
            m_session.document.edit(tr("Restore unsaved edits"), [&](Document& document, Graph& /*graph*/) {
                restored.edited->linked = document.linked;
                document = *restored.edited;
            });
            if (m_session.document.undoStack().isClean()) {
                m_session.document.undoStack().resetClean();
            }
            write(draft);
            const bool isNewer = changeTime(draft.path) > written;
            if (!restored.trouble.empty() || isNewer) {
                emit m_session.messages.problem(
                    restored.trouble.empty()
                        ? tr("%1 has changed since these edits were made. Undo shows it as it is now.")
                              .arg(displayName(draft.path.filename()))
                        : tr("The edits are restored, but their file cannot be read: %1")
                              .arg(QString::fromStdString(restored.trouble)));
            }
        });
}

void Drafts::discard(const Draft& draft) {
    QDir folder = draft.folder;
    folder.remove(draftFile);
    draft.lock->unlock();
    folder.removeRecursively();
}

} // namespace heddle::ui
