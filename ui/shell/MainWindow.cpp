#include "ui/shell/MainWindow.h"

#include "ui/canvas/CanvasMenus.h"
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
#include "ui/shell/StartPage.h"
#include "ui/shell/StatusLine.h"
#include "ui/shell/TopBar.h"
#include "ui/shell/WorkArea.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

#include <QActionGroup>
#include <QCloseEvent>
#include <QFileInfo>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QSplitter>
#include <QStackedWidget>

namespace heddle::ui {
namespace {

constexpr auto geometryKey = "geometry";
constexpr auto themeKey = "theme";

void fillThemeMenu(QMenu& menu) {
    const QStringList names{"system", "dark", "light"};
    const QStringList labels{QMenu::tr("As the system"), QMenu::tr("Dark"), QMenu::tr("Light")};
    if (const qsizetype saved = names.indexOf(QSettings().value(themeKey).toString()); saved >= 0) {
        theme().setMode(static_cast<ThemeMode>(saved));
    }
    auto* choices = new QActionGroup(&menu);
    for (qsizetype index = 0; index < names.size(); ++index) {
        const auto mode = static_cast<ThemeMode>(index);
        QAction* choice = menu.addAction(labels[index], &menu, [mode, name = names[index]] {
            theme().setMode(mode);
            QSettings().setValue(themeKey, name);
        });
        choice->setCheckable(true);
        choice->setChecked(theme().mode() == mode);
        choices->addAction(choice);
    }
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

MainWindow::MainWindow(QWidget* parent) : QMainWindow(parent) {
    theme();
    setWindowIcon(QIcon(":/icons/heddle.svg"));
    setAcceptDrops(true);
    m_canvas = new Canvas(m_session, m_runner);
    m_canvasMenus = new CanvasMenus(m_session, *m_canvas);
    m_digest = new Digest(m_session, this);
    m_recorder = new ProgramRecorder(m_session, this);
    m_panels = new Panels(m_session, m_compiler, m_runner, *m_recorder);
    const RecordCommands recording = makeRecordCommands(m_session, *m_recorder, m_runner, m_files, *this);
    m_devices = new DeviceMenu(m_runner, *this);
    m_lessons = new Lessons(m_session, m_runner, *this, [this] { return m_files.mayDiscard(); });
    m_topBar = makeMenusAndTopBar(recording);
    m_pages = new QStackedWidget;
    m_pages->addWidget(new StartPage(m_files, *recording.record, m_lessons->makeShelf()));
    m_pages->addWidget(makeWorkbench());
    setCentralWidget(stackedUp(new DiskBar(m_session, m_files), new HostCodeBar(m_session), m_pages));
    setStatusBar(new StatusLine(m_session, m_compiler, m_runner, *m_digest, *m_recorder));
    statusBar()->hide();
    m_toast = new Toast(m_pages->widget(0));
    resize(QSize(1600, 1000).boundedTo(screen()->availableSize() * 0.92));
    restoreGeometry(QSettings().value(geometryKey).toByteArray());

    connect(&m_session.document, &DocumentState::opened, this, &MainWindow::showWorkbench);
    connect(&m_session.document, &DocumentState::edited, this, &MainWindow::showWorkbench);
    connect(&m_session.files, &FileState::pathChanged, this, &MainWindow::refreshTitle);
    connect(&m_session.document.undoStack(), &QUndoStack::cleanChanged, this, &MainWindow::refreshTitle);
    connect(&m_session.linkedEdits, &LinkedEdits::changed, this, &MainWindow::refreshTitle);
    postNotices();
    offerToCancelOpening();
    refreshTitle();
    m_runner.probe();
}

MainWindow::~MainWindow() {
    // Views refer to the session, which as a member would otherwise go before them.
    for (QObject* source :
         std::initializer_list<QObject*>{&m_session, &m_session.document.undoStack(), &m_compiler, &m_runner}) {
        source->blockSignals(true);
    }
    delete takeCentralWidget();
    delete statusBar();
    delete menuBar();
    delete m_lessons;
    delete m_devices;
    delete m_recorder;
    delete m_digest;
}

TopBar* MainWindow::makeMenusAndTopBar(const RecordCommands& recording) {
    m_files.fillMenu(*menuBar()->addMenu(tr("&File")), {recording.record, recording.startTracing, recording.stopTracing,
                                                        recording.stop, recording.snapshot, recording.editCopy});

    QAction* undo = m_session.document.undoStack().createUndoAction(this);
    QAction* redo = m_session.document.undoStack().createRedoAction(this);
    undo->setShortcut(QKeySequence::Undo);
    redo->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});
    QMenu* edit = menuBar()->addMenu(tr("&Edit"));
    edit->addActions({undo, redo});
    edit->addSeparator();
    m_canvasMenus->fillEditMenu(*edit);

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
    run->addSeparator();
    run->addMenu(m_devices);
    auto* search = new CommandSearch(m_session, *menuBar(), *this);
    connect(search, &CommandSearch::finished, m_canvas, qOverload<>(&QWidget::setFocus));
    fillViewMenu(*menuBar()->addMenu(tr("&View")), search);
    m_lessons->fillMenu(*menuBar()->addMenu(tr("&Learn")));
    return new TopBar(m_session, m_runner, *m_recorder,
                      {running, undo, redo, m_canvasMenus->tidyAction(), m_canvasMenus->fitAction(), recording,
                       m_canvasMenus->foldAction(), m_canvasMenus->colourAction()},
                      search, m_devices->makePill());
}

void MainWindow::fillViewMenu(QMenu& menu, QWidget* search) {
    menu.addAction(tr("Find a node or command"), Qt::CTRL | Qt::Key_K, this, [this, search] {
        showWorkbench();
        search->setFocus();
    });
    menu.addSeparator();
    m_canvasMenus->fillViewMenu(menu);
    menu.addSeparator();
    QMenu* places = menu.addMenu(tr("Go to"));
    places->addAction(tr("Canvas"), Qt::CTRL | Qt::Key_0, m_canvas, qOverload<>(&QWidget::setFocus));
    m_panels->fillMenu(*places);
    fillThemeMenu(*menu.addMenu(tr("Theme")));
}

QWidget* MainWindow::makeWorkbench() {
    m_workArea = new WorkArea(m_session, m_runner, *m_canvas, *m_digest, m_files.joinAction());
    m_lessons->addTo(*m_workArea, *m_canvas);
    auto* down = new QSplitter(Qt::Vertical);
    down->setHandleWidth(1);
    down->setChildrenCollapsible(false);
    down->addWidget(m_workArea);
    down->addWidget(m_panels);
    down->setSizes({6000, 4000});
    // A trace without graphs has all that it shows in the panels.
    connect(&m_session.document, &DocumentState::opened, down, [this, down, wasBare = false]() mutable {
        const TracePointer& trace = m_session.trace.get();
        const bool isBare = trace->graphs.empty() && !trace->spans.empty();
        if (std::exchange(wasBare, isBare) != isBare) {
            down->setSizes(isBare ? QList{3800, 6200} : QList{6000, 4000});
        }
    });

    auto* workbench = new QWidget;
    columnLayout(workbench, {}, 0, {m_topBar, makeDivider(), {down, 1}});
    return workbench;
}

void MainWindow::postNotices() {
    connect(&m_session.messages, &Messages::problem, this,
            [this](const QString& message) { m_toast->post({Notice::Tone::Problem, message}); });
    connect(&m_session.document, &DocumentState::edited, m_toast, &Toast::dismissRemark);
    connect(&m_session.document, &DocumentState::opened, this, [this] {
        m_toast->hide();
        (m_canvas->isHidden() ? m_workArea->centre() : m_canvas)->setFocus();
        if (auto notice = noticeOfOpening(m_session)) {
            m_toast->post(*std::move(notice));
        }
    });
    connect(&m_runner, &Runner::finished, this,
            [this](const RunPointer& run) { m_toast->post(noticeOf(*run, m_session)); });
    connect(&m_runner, &Runner::failed, this, [this](const Failed& failure) {
        m_toast->post(m_devices->withOffer(noticeOf(failure, m_session), failure));
    });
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

void MainWindow::showWorkbench() {
    if (m_pages->currentIndex() == 0) {
        m_pages->setCurrentIndex(1);
        statusBar()->show();
        m_toast->moveOnto(m_workArea->centre());
        refreshTitle();
    }
}

void MainWindow::refreshTitle() {
    const bool modified = !m_session.document.undoStack().isClean() || !m_session.linkedEdits.names().isEmpty();
    setWindowTitle(m_pages->currentIndex() == 0 ? "Heddle[*]" : m_files.fileName() + "[*] – Heddle");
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
    qobject_cast<QBoxLayout*>(m_pages->parentWidget()->layout())
        ->insertWidget(0, new DraftBar(m_session, m_files, folder));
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
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    event->setAccepted(!droppedFiles(*event).isEmpty());
}

void MainWindow::dropEvent(QDropEvent* event) {
    // The question about unsaved changes must not hold up the program that the file came from.
    QTimer::singleShot(0, this, [this, paths = droppedFiles(*event)] { m_files.openAll(paths); });
    event->acceptProposedAction();
}

} // namespace heddle::ui
