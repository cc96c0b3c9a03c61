#pragma once

#include "ui/window/FileCommands.h"
#include "ui/window/OfferBar.h"

namespace heddle::ui {

/// Says when another program changes or removes the open document's file. It reads nothing until the user agrees.
class DiskBar : public OfferBar {
public:
    DiskBar(Session& session, FileCommands& files);

private:
    struct Stamp {
        QDateTime changed;
        qint64 size = 0;

        bool operator==(const Stamp&) const = default;
    };

    Stamp stamp() const;
    void adoptFile();
    void watch();
    void compare();

    Session& m_session;
    FileCommands& m_files;
    QFileSystemWatcher m_watcher;
    QTimer m_settled;
    /// Of the file as it was opened or saved, or as the user last answered for it.
    Stamp m_known;
};

} // namespace heddle::ui
