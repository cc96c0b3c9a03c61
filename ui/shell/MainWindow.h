#pragma once

#include "ui/model/Runner.h"
#include "ui/shell/FileCommands.h"

#include <QMainWindow>

class QStackedWidget;

namespace heddle::ui {

class Canvas;
class CanvasMenus;
class DeviceMenu;
class Digest;
class DockArea;
class Lessons;
class Panels;
class ProgramRecorder;
class Toast;
class TopBar;
struct RecordCommands;

/// One document with everything that shows it. It opens on the start page.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(QWidget* parent = nullptr);
    ~MainWindow() override;

    Session& session() { return m_session; }
    Compiler& compiler() { return m_compiler; }
    Runner& runner() { return m_runner; }
    ProgramRecorder& recorder() { return *m_recorder; }
    Canvas& canvas() { return *m_canvas; }
    DockArea& docks();
    /// Rises with each window that is made.
    int serial() const { return m_serial; }
    /// The open file's name, or "Start page".
    QString documentName() const;

    /// Asks about unsaved changes, then reads the file on another thread. It never launches anything.
    /// With `joinedPath`, the two are a dump and a trace. A lesson's folder or script starts that lesson.
    void open(const FilePath& path, const FilePath& joinedPath = {});
    /// The same for any number of files, such as those of a job.
    void openAll(const FilePath& first, const Paths& others);
    /// From now on, unsaved edits survive a crash in that folder. Any that are already there are offered.
    void keepDraftsIn(const QString& folder);
    /// As Panels::showPanel.
    bool showPanel(const QString& name);
    /// Whether nothing is being read, laid out, checked, compiled or run.
    bool isSettled() const;

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    TopBar* makeMenusAndTopBar(const RecordCommands& recording);
    void fillViewMenu(QMenu& menu, QWidget* search);
    void fillWindowMenu(QMenu& menu);
    void postNotices();
    void offerToCancelOpening();
    bool showsStartPage() const;
    void showStartPage();
    void showWorkbench();
    void refreshTitle();
    void rememberLayout();

    int m_serial;
    QString m_draftsFolder;
    Session m_session;
    Compiler m_compiler{m_session.document};
    Runner m_runner{m_session, m_compiler};
    FileCommands m_files{m_session, *this};
    DeviceMenu* m_devices = nullptr;
    Lessons* m_lessons = nullptr;
    Digest* m_digest = nullptr;
    ProgramRecorder* m_recorder = nullptr;
    QAction* m_record = nullptr;
    QAction* m_backToStart = nullptr;
    QStackedWidget* m_pages = nullptr;
    Canvas* m_canvas = nullptr;
    CanvasMenus* m_canvasMenus = nullptr;
    Panels* m_panels = nullptr;
    TopBar* m_topBar = nullptr;
    Toast* m_toast = nullptr;
};

} // namespace heddle::ui
