#pragma once

#include "ui/model/Session.h"

class QAction;
class QMenu;

namespace heddle::ui {

/// New, open and save, the recent files, and the question that keeps unsaved work from being lost.
class FileCommands : public QObject {
    Q_OBJECT

public:
    FileCommands(Session& session, QWidget& window);

    /// `recording` are the commands that record a program.
    void fillMenu(QMenu& menu, const QList<QAction*>& recording);
    void create();
    void chooseAndOpen();
    /// A document is joined with nothing, so each file that comes with one gets a window of its own.
    void open(const FilePath& path, const Paths& others = {});
    /// One file, a dump and a trace, or a job's files or folder.
    void openAll(const QStringList& paths);
    /// Enabled while a dump or a trace is open alone. It asks for the other.
    QAction& joinAction() const { return *m_join; }
    /// The document and the linked files that have edits. Asks for a name if the document has none of its own.
    bool save();
    /// Whether the document may go: it has no changes, or the user saves or discards them.
    bool mayDiscard();

    /// "Untitled" for a new document.
    QString fileName() const;
    static Paths recentFiles();

signals:
    /// With the name as it is shown.
    void saved(const QString& path);
    /// These files are to be opened in a new window.
    void windowWanted(const heddle::ui::FilePath& first, const heddle::Paths& others);

private:
    QStringList chooseFiles() const;
    void chooseAndJoin();
    bool saveDocument();
    bool saveAs();
    void saveRecording();
    bool saveTo(const FilePath& path);
    FilePath askWhereToSave(const QString& title, const QString& filter, const QString& suffix) const;
    bool showsExample() const;
    void remember();
    void listRecent(QMenu& menu);

    Session& m_session;
    QWidget& m_window;
    QAction* m_join;
};

} // namespace heddle::ui
