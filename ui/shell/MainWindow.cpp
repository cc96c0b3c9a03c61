#include "ui/shell/MainWindow.h"

#include "ui/canvas/CanvasMenus.h"
#include "ui/help/HelpMenu.h"
#include "ui/lessons/Lessons.h"
#include "ui/model/LatestJob.h"
#include "ui/panels/profile/Digest.h"
#include "ui/shell/BufferList.h"
#include "ui/shell/CommandSearch.h"
#include "ui/shell/DeviceMenu.h"
#include "ui/shell/DiskBar.h"
#include "ui/shell/DraftBar.h"
#include "ui/shell/HostCodeBar.h"
#include "ui/shell/Notices.h"
#include "ui/shell/Panels.h"
#include "ui/shell/Preferences.h"
#include "ui/shell/StartPage.h"
#include "ui/shell/StatusLine.h"
#include "ui/shell/TopBar.h"
#include "ui/shell/Windows.h"
#include "ui/shell/docks/DockCommands.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

#include <QCloseEvent>
#include <QFileInfo>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QStackedWidget>

namespace heddle::ui {
namespace {

constexpr auto geometryKey = "geometry";

int nextSerial() {
    static int made = 0;
    return ++made;
}

QWidget* stackedUp(QWidget* bar, QWidget* secondBar, QWidget* pages) {
    auto* both = new QWidget;
    columnLayout(both, {}, 0, {bar, secondBar, {pages, 1}});
    return both;
}

QStringList droppedFiles(const QDropEvent& event) {
    QStringList paths;
    std::ranges::transform(event.mimeData()->urls(), std::back_inserter(paths), &QUrl::toLocalFile);
    return paths.contains(QString()) ? QStringList() : paths;
}

} // namespace

MainWindow::MainWindow(QWidget* parent) : QMainWindow(parent), m_serial(nextSerial()) {
    theme();
    applySavedPreferences();
    setWindowIcon(QIcon(":/icons/heddle.svg"));
    setAcceptDrops(true);
    setContextMenuPolicy(Qt::PreventContextMenu);
    m_canvas = new Canvas(m_session, m_runner);
    m_canvasMenus = new CanvasMenus(m_session, *m_canvas);
    m_digest = new Digest(m_session, this);
    m_recorder = new ProgramRecorder(m_session, this);
    m_lessons = new Lessons(m_session, m_runner, *this, [this] { return m_files.mayDiscard(); });
    m_panels = new Panels(
        {m_session, m_compiler, m_runner, *m_recorder, *m_digest, *m_lessons, *m_canvas, m_files.joinAction()});
    const RecordCommands recording = makeRecordCommands(m_session, *m_recorder, m_runner, m_files, *this);
    m_record = recording.record;
    m_devices = new DeviceMenu(m_runner, *this);
    m_topBar = makeMenusAndTopBar(recording);
    m_pages = new QStackedWidget;
    m_pages->addWidget(widgetWith(columnLayout(nullptr, {}, 0, {m_topBar, makeDivider(), {&docks(), 1}})));
    setCentralWidget(stackedUp(new DiskBar(m_session, m_files), new HostCodeBar(m_session), m_pages));
    setStatusBar(new StatusLine(m_session, m_compiler, m_runner, *m_digest, *m_recorder));
    m_toast = new Toast(m_pages);
    resize(QSize(1600, 1000).boundedTo(screen()->availableSize() * 0.92));
    restoreGeometry(QSettings().value(geometryKey).toByteArray());

    connect(&m_session.document, &DocumentState::opened, this,
            [this] { showsStartPage() ? showWorkbench() : m_panels->followFile(); });
    connect(m_recorder, &ProgramRecorder::stateChanged, this, &MainWindow::refreshTitle);
    connect(&docks(), &DockArea::changed, this, [this] {
        if (!showsStartPage() && m_toast->parentWidget() != docks().mainView()) {
            m_toast->moveOnto(docks().mainView());
        }
    });
    connect(&m_session.document, &DocumentState::edited, this, &MainWindow::showWorkbench);
    connect(&m_files, &FileCommands::saved, this, &MainWindow::showWorkbench);
    connect(&m_session.files, &FileState::pathChanged, this, &MainWindow::refreshTitle);
    connect(&m_session.document.undoStack(), &QUndoStack::cleanChanged, this, &MainWindow::refreshTitle);
    connect(&m_session.linkedEdits, &LinkedEdits::changed, this, &MainWindow::refreshTitle);
    postNotices();
    offerToCancelOpening();
    showStartPage();
    m_runner.probe();
}

MainWindow::~MainWindow() {
    // Views refer to the session, which as a member would otherwise go before them.
    for (QObject* source : std::initializer_list<QObject*>{&m_session, &m_session.document.undoStack(), &m_compiler,
                                                           &m_runner, &docks()}) {
        source->blockSignals(true);
    }
    // It follows the focus, which moves as the panels are deleted.
    delete docks().findChild<DockCommands*>();
    delete takeCentralWidget();
    delete statusBar();
    delete menuBar();
    delete m_lessons;
    delete m_devices;
    delete m_recorder;
    delete m_digest;
}

TopBar* MainWindow::makeMenusAndTopBar(const RecordCommands& recording) {
    QMenu* file = menuBar()->addMenu(tr("&File"));
    m_files.fillMenu(*file, {recording.record, recording.startTracing, recording.stopTracing, recording.stop,
                             recording.snapshot, recording.editCopy});
    file->addSeparator();
    m_backToStart = file->addAction(tr("Back to the start page"), Qt::CTRL | Qt::Key_W, this, [this] {
        if (m_files.mayDiscard()) {
            m_lessons->player().close();
            m_session.reset();
            showStartPage();
        }
    });
    file->addAction(tr("Quit"), Qt::CTRL | Qt::Key_Q, this, closeEveryWindow);

    QAction* undo = m_session.document.undoStack().createUndoAction(this);
    QAction* redo = m_session.document.undoStack().createRedoAction(this);
    undo->setShortcut(QKeySequence::Undo);
    redo->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});
    QMenu* edit = menuBar()->addMenu(tr("&Edit"));
    edit->addActions({undo, redo});
    edit->addSeparator();
    m_canvasMenus->fillEditMenu(*edit);
    edit->addSeparator();
    edit->addAction(tr("Preferences…"), Qt::CTRL | Qt::Key_Comma, this, [this] { showPreferences(*this); });

    QMenu* graph = menuBar()->addMenu(tr("&Graph"));
    m_canvasMenus->fillGraphMenu(*graph);
    graph->addSeparator();
    QAction* addBuffer =
        graph->addAction(tr("Add a buffer"), this, [this] { addAndSelectBuffer(m_session.selection); });
    connect(&m_session.trace, &TraceState::loaded, addBuffer,
            [this, addBuffer] { addBuffer->setEnabled(!m_session.document.isReadOnly()); });
    QAction* removeBuffer =
        graph->addAction(tr("Delete the buffer"), this, [this] { removeSelectedBuffer(m_session.selection); });
    removeBuffer->setEnabled(false);
    connect(&m_session.selection, &SelectionState::changed, removeBuffer,
            [this, removeBuffer] { removeBuffer->setEnabled(m_session.selection.get().buffer.has_value()); });

    QMenu* run = menuBar()->addMenu(tr("&Run"));
    const RunCommands running = fillRunMenu(*run, m_session, m_runner);
    connect(running.run, &QAction::triggered, this, &MainWindow::showWorkbench);
    run->addSeparator();
    run->addMenu(m_devices);
    auto* search = new CommandSearch(m_session, *menuBar(), *this);
    connect(search, &CommandSearch::finished, m_panels, &Panels::focusCurrent);
    connect(search, &CommandSearch::foundInDocument, m_panels, &Panels::focusCanvas);
    fillViewMenu(*menuBar()->addMenu(tr("&View")), search);
    m_lessons->fillMenu(*menuBar()->addMenu(tr("&Learn")));
    fillWindowMenu(*menuBar()->addMenu(tr("&Window")));
    fillHelpMenu(*menuBar()->addMenu(tr("&Help")), *this);
    return new TopBar(m_session, m_runner, *m_recorder,
                      {m_backToStart, running, undo, redo, m_canvasMenus->tidyAction(), m_canvasMenus->fitAction(),
                       recording, m_canvasMenus->foldAction(), m_canvasMenus->colourAction()},
                      search, m_devices->makePill());
}

void MainWindow::fillViewMenu(QMenu& menu, QWidget* search) {
    menu.addAction(tr("Find a node or command"), Qt::CTRL | Qt::Key_K, this, [this, search] {
        showWorkbench();
        // The keys may have gone to a floating panel.
        activateWindow();
        search->setFocus();
    });
    menu.addSeparator();
    m_canvasMenus->fillViewMenu(menu);
    menu.addSeparator();
    m_panels->fillGoToMenu(*menu.addMenu(tr("Go to")));
    fillThemeMenu(*menu.addMenu(tr("Theme")));
}

void MainWindow::fillWindowMenu(QMenu& menu) {
    const auto openAnother = [this]() -> MainWindow& {
        rememberLayout();
        return openWindow(m_runner.gpu().machine(), m_draftsFolder);
    };
    menu.addAction(tr("New window"), Qt::CTRL | Qt::SHIFT | Qt::Key_N, this, [openAnother] { openAnother(); });
    connect(&m_files, &FileCommands::windowWanted, this,
            [openAnother](const FilePath& first, const Paths& others) { openAnother().openAll(first, others); });
    menu.addAction(tr("Close the window"), Qt::CTRL | Qt::SHIFT | Qt::Key_W, this, &QWidget::close);
    menu.addSeparator();
    m_panels->fillWindowMenu(menu);
    menu.addSeparator();
    listWindowsIn(menu, *this);
}

void MainWindow::postNotices() {
    connect(&m_session.messages, &Messages::problem, this,
            [this](const QString& message) { m_toast->post({Notice::Tone::Problem, message}); });
    connect(&m_session.document, &DocumentState::edited, m_toast, &Toast::dismissRemark);
    connect(&m_session.document, &DocumentState::opened, this, [this] {
        m_toast->hide();
        m_panels->focusCanvas();
        if (auto notice = noticeOfOpening(m_session)) {
            m_toast->post(*std::move(notice));
        }
    });
    connect(&m_runner, &Runner::finished, this,
            [this](const RunPointer& run) { m_toast->post(noticeOf(*run, m_session)); });
    connect(&m_runner, &Runner::failed, this, [this](const Failed& failure) {
        const Notice notice = noticeOf(failure, m_session);
        m_toast->post(m_devices->withOffer(inLesson(notice, m_lessons->player()), failure));
    });
    connect(&m_lessons->player(), &LessonPlayer::changed, m_toast, &Toast::dismissRefusal);
    connect(&m_files, &FileCommands::saved, this,
            [this](const QString& path) { m_toast->post({Notice::Tone::Plain, tr("Saved %1.").arg(path)}); });
    connect(m_recorder, &ProgramRecorder::snapshotTaken, this, [this](const FilePath& path) {
        m_toast->post({Notice::Tone::Good,
                       tr("Saved the snapshot %1.").arg(displayName(path)),
                       {},
                       [this, path] { m_files.open(path); },
                       tr("Open")});
    });
    connect(m_devices, &DeviceMenu::noticed, m_toast, &Toast::post);
}

/// Only once the reading has lasted long enough to be noticed.
void MainWindow::offerToCancelOpening() {
    auto* delay = new QTimer(this);
    delay->setSingleShot(true);
    delay->setInterval(std::chrono::milliseconds(250));
    connect(delay, &QTimer::timeout, this, [this] {
        m_toast->post({.text = tr("Reading the file…"),
                       .show = [this] { m_session.files.cancelOpening(); },
                       .showCaption = tr("Cancel")});
    });
    connect(&m_session.files, &FileState::openingChanged, this, [this, delay] {
        if (m_session.files.isOpening()) {
            delay->start();
        } else {
            delay->stop();
            m_toast->dismissRemark();
        }
    });
}

bool MainWindow::showsStartPage() const {
    return m_pages->currentIndex() != 0;
}

/// It is made anew each time, for the recent files and the finished lessons.
void MainWindow::showStartPage() {
    rememberLayout();
    auto* page = new StartPage(m_files, *m_record, m_lessons->makeShelf());
    m_pages->setCurrentIndex(m_pages->addWidget(page));
    m_toast->moveOnto(page);
    statusBar()->hide();
    refreshTitle();
}

void MainWindow::showWorkbench() {
    if (!showsStartPage()) {
        return;
    }
    QWidget* page = m_pages->currentWidget();
    m_toast->moveOnto(docks().mainView());
    statusBar()->show();
    m_pages->setCurrentIndex(0);
    m_pages->removeWidget(page);
    // One of its buttons may be the caller.
    page->hide();
    page->deleteLater();
    for (QWidget* outer : {static_cast<QWidget*>(this), centralWidget(), m_pages->currentWidget()}) {
        outer->layout()->activate();
    }
    m_panels->followFile();
    refreshTitle();
}

QString MainWindow::documentName() const {
    return showsStartPage() ? tr("Start page") : m_files.fileName();
}

void MainWindow::refreshTitle() {
    const bool modified = !m_session.document.undoStack().isClean() || !m_session.linkedEdits.names().isEmpty();
    m_backToStart->setEnabled(!showsStartPage() && !m_recorder->isRunning());
    setWindowTitle(showsStartPage() ? "Heddle[*]" : m_files.fileName() + "[*] – Heddle");
    setWindowModified(modified);
    const Paths& others = m_session.files.otherPaths();
    const QString joined = others.empty() ? QString()
                                          : " + " + (others.size() == 1 ? displayName(others.front().filename())
                                                                        : tr("%1 more").arg(others.size()));
    m_topBar->setFileName(m_files.fileName() + joined + (modified ? "  •" : ""));
}

void MainWindow::open(const FilePath& path, const FilePath& joinedPath) {
    openAll(path, joinedPath.empty() ? Paths() : Paths{joinedPath});
}

void MainWindow::openAll(const FilePath& first, const Paths& others) {
    if (const std::filesystem::path file = absolutePath(first); isLesson(file)) {
        m_lessons->open(file);
    } else {
        m_files.open(first, others);
    }
}

void MainWindow::keepDraftsIn(const QString& folder) {
    m_draftsFolder = folder;
    qobject_cast<QBoxLayout*>(m_pages->parentWidget()->layout())
        ->insertWidget(0, new DraftBar(m_session, m_files, folder));
}

DockArea& MainWindow::docks() {
    return m_panels->area();
}

bool MainWindow::showPanel(const QString& name) {
    return m_panels->showPanel(name);
}

bool MainWindow::isSettled() const {
    return !m_session.isBusy() && !m_compiler.isBusy() && m_runner.isIdle() && m_canvas->isSettled() &&
           !hasBusyJobs(*this);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    event->setAccepted(m_files.mayDiscard() && mayEndRecording(*m_recorder, *this));
    QSettings().setValue(geometryKey, saveGeometry());
    rememberLayout();
}

void MainWindow::rememberLayout() {
    if (!showsStartPage()) {
        m_panels->layouts().remember();
    }
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    event->setAccepted(!droppedFiles(*event).isEmpty());
}

void MainWindow::dropEvent(QDropEvent* event) {
    // The question about unsaved changes must not hold up the program that the file came from.
    QTimer::singleShot(0, this, [this, paths = droppedFiles(*event)] {
        paths.size() == 1 ? open(paths.front()) : m_files.openAll(paths);
    });
    event->acceptProposedAction();
}

} // namespace heddle::ui
