#include "ui/window/DiskBar.h"

#include <QFileInfo>
#include <QGuiApplication>

namespace heddle::ui {

DiskBar::DiskBar(Session& session, FileCommands& files) : OfferBar("disk"), m_session(session), m_files(files) {
    // Editors save in several steps, often by replacing the file.
    m_settled.setSingleShot(true);
    m_settled.setInterval(std::chrono::milliseconds(150));
    const auto wake = [this] {
        if (!m_settled.isActive()) {
            m_settled.start();
        }
    };
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, this, wake);
    connect(&m_watcher, &QFileSystemWatcher::directoryChanged, this, wake);
    // A network file system tells of no change that another machine makes.
    connect(qGuiApp, &QGuiApplication::applicationStateChanged, this, wake);
    connect(&m_settled, &QTimer::timeout, this, &DiskBar::compare);
    connect(&session, &Session::pathChanged, this, &DiskBar::adoptFile);
}

DiskBar::Stamp DiskBar::stamp() const {
    const QFileInfo file(m_session.showsRecording() ? QString() : m_session.path());
    return {file.lastModified(), file.size()};
}

void DiskBar::adoptFile() {
    hide();
    m_known = stamp();
    watch();
}

/// The folder too, since a watch ends when its file is replaced.
void DiskBar::watch() {
    if (const QStringList watched = m_watcher.files() + m_watcher.directories(); !watched.isEmpty()) {
        m_watcher.removePaths(watched);
    }
    if (m_session.path().isEmpty() || m_session.showsRecording()) {
        return;
    }
    for (const QString& path : {m_session.path(), QFileInfo(m_session.path()).absolutePath()}) {
        if (QFileInfo::exists(path)) {
            m_watcher.addPath(path);
        }
    }
}

void DiskBar::compare() {
    if (m_session.isOpening()) {
        m_settled.start();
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
        m_session.undoStack().resetClean();
    };
    if (!now.changed.isValid()) {
        // The window now holds the only copy, so closing it must ask.
        m_session.undoStack().resetClean();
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
             m_files.open(m_session.path());
             m_settled.start();
         }},
        {tr("Keep mine"), keepMine});
}

} // namespace heddle::ui
