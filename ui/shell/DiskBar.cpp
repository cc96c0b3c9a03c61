#include "ui/shell/DiskBar.h"

#include <QGuiApplication>

namespace heddle::ui {

DiskBar::DiskBar(Session& session, FileCommands& files) : OfferBar("disk"), m_session(session), m_files(files) {
    // A network file system tells of no change that another machine makes.
    connect(qGuiApp, &QGuiApplication::applicationStateChanged, this, [this] { m_watch.wake(); });
    connect(&session.files, &FileState::pathChanged, this, &DiskBar::adoptFile);
}

DiskBar::Stamp DiskBar::stamp() const {
    std::error_code absent;
    return m_session.document.isRecorded() || !fileExists(m_session.files.path())
               ? Stamp()
               : Stamp{changeTime(m_session.files.path()), file_size(m_session.files.path(), absent)};
}

void DiskBar::adoptFile() {
    hide();
    m_known = stamp();
    watch();
}

void DiskBar::watch() {
    m_watch.watch(m_session.files.path().empty() || m_session.document.isRecorded()
                      ? Paths()
                      : Paths{absolutePath(m_session.files.path())});
}

void DiskBar::compare() {
    if (m_session.files.isOpening()) {
        m_watch.wake();
        return;
    }
    watch();
    const Stamp now = stamp();
    if (now == m_known) {
        hide();
        return;
    }
    const auto keepMine = [this, now] {
        m_known = now;
        m_session.document.undoStack().resetClean();
    };
    if (now == Stamp()) {
        // The window now holds the only copy, so closing it must ask.
        m_session.document.undoStack().resetClean();
        ask(tr("%1 has been moved or deleted.").arg(m_files.fileName()),
            {tr("Save it again"),
             [this] {
                 m_files.save();
                 compare();
             }},
            {tr("Not now"), keepMine});
        return;
    }
    ask(tr("Another program has changed %1.").arg(m_files.fileName()),
        {tr("Reload"),
         [this] {
             m_session.files.reload();
             m_watch.wake();
         }},
        {tr("Keep mine"), keepMine});
}

} // namespace heddle::ui
