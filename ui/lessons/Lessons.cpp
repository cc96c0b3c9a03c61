#include "ui/lessons/Lessons.h"

#include "engine/base/Error.h"
#include "ui/canvas/Canvas.h"
#include "ui/lessons/LessonPages.h"
#include "ui/lessons/LessonPanel.h"
#include "ui/lessons/LessonParts.h"
#include "ui/lessons/LessonVeils.h"
#include "ui/lessons/NamedPanels.h"
#include "ui/model/Shipped.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Text.h"

#include <QDockWidget>
#include <QFileDialog>
#include <QMainWindow>
#include <QMenu>
#include <QSettings>

#include <algorithm>

namespace heddle::ui {
namespace {

constexpr auto finishedLessonsKey = "finishedLessons";

QString settingsNameOf(const LessonCover& cover) {
    return qt(cover.folder.filename().string());
}

} // namespace

std::vector<LessonCover> installedLessons() {
    const std::optional<QDir> shelf = shippedFolder("lessons");
    if (!shelf) {
        return {};
    }
    std::vector<LessonCover> covers;
    for (const QFileInfo& folder : shelf->entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::Name)) {
        try {
            covers.push_back(readLessonCover(folder.filesystemFilePath()));
        } catch (const Error& error) {
            covers.push_back({folder.filesystemFilePath(), utf8(folder.fileName()), error.what()});
        }
    }
    return covers;
}

Lessons::Lessons(Session& session, Runner& runner, QWidget& window, std::function<bool()> mayDiscard)
    : QObject(&window),
      m_session(session),
      m_window(window),
      m_mayDiscard(std::move(mayDiscard)),
      m_player(session, runner) {
    connect(&m_player, &LessonPlayer::changed, this, &Lessons::follow);
}

QWidget* Lessons::makePanel(Canvas& canvas) {
    m_canvas = &canvas;
    m_pointer = std::make_unique<LessonPointer>(m_player, m_session, canvas, m_window);
    veilAnswers(m_player, m_window);
    return makeLessonPanel(*this);
}

void Lessons::fillMenu(QMenu& menu) {
    int number = 0;
    for (const LessonCover& cover : m_installed) {
        menu.addAction(tr("Lesson %1: %2").arg(++number).arg(plainCaption(qt(cover.title))), this,
                       [this, &cover] { open(cover.folder); });
    }
    menu.addSeparator();
    menu.addAction(tr("Open a lesson…"), this, [this] {
        const QString script = QFileDialog::getOpenFileName(&m_window, tr("Open a lesson"), folderForQt({}),
                                                            tr("Lessons (%1)").arg(qt(lessonScriptName)));
        if (!script.isEmpty()) {
            open(FilePath(script));
        }
    });
    QAction* close = menu.addAction(tr("Close the lesson"), &m_player, &LessonPlayer::close);
    close->setEnabled(false);
    connect(&m_player, &LessonPlayer::changed, close,
            [this, close] { close->setEnabled(m_player.phase() != LessonPlayer::Phase::Closed); });
}

QWidget* Lessons::makeShelf() {
    auto* shelf = new QWidget;
    auto* column = columnLayout(shelf, {}, spacing::tight, {makeHeading(tr("Lessons")), Gap{spacing::tight}});
    int number = 0;
    for (const LessonCover& cover : m_installed) {
        auto* tile = new DiscButton(QString::number(++number), qt(cover.title), qt(cover.summary));
        identify(tile, "start." + settingsNameOf(cover), tr("Lesson %1: %2").arg(number).arg(tile->text()));
        tile->setToolTip(plainToolTip(qt(cover.summary)));
        if (QSettings().value(finishedLessonsKey).toStringList().contains(settingsNameOf(cover))) {
            tile->setProgress(Progress::Done);
        }
        connect(tile, &QAbstractButton::clicked, this, [this, &cover] { open(cover.folder); });
        column->addWidget(tile);
    }
    if (m_installed.empty()) {
        column->addWidget(makeLabel(tr("The lessons are not installed."), TextStyle::Body, Role::Dim));
    }
    column->addStretch();
    return shelf;
}

bool Lessons::open(const std::filesystem::path& path) {
    try {
        Lesson lesson = readLesson(path);
        if (!m_mayDiscard()) {
            return false;
        }
        m_player.start(std::move(lesson));
    } catch (const Error& error) {
        emit m_session.messages.problem(qt(error.what()));
        return false;
    }
    const Document& start = m_player.lesson().start;
    if (const LessonTask* task = m_player.task(); task == nullptr || task->spot.panel.empty()) {
        emit m_session.messages.panelRequested(start.snapshot                 ? "snapshot"
                                               : start.streamPrograms.empty() ? "timeline"
                                                                              : "streams");
    }
    m_canvas->fit();
    return true;
}

const LessonCover* Lessons::following() const {
    const auto found = std::ranges::find(m_installed, m_player.lesson().cover.folder, &LessonCover::folder);
    return m_installed.end() - found > 1 ? &found[1] : nullptr;
}

void Lessons::follow() {
    fitColumn();
    if (const bool isOpen = m_player.phase() != LessonPlayer::Phase::Closed;
        std::exchange(m_isOpen, isOpen) != isOpen) {
        emit openChanged();
    }
    if (const std::pair page(m_player.phase(), m_player.stepIndex()); std::exchange(m_page, page) != page) {
        showPage();
    }
    revealColumn();
}

void Lessons::fitColumn() {
    const bool showsProgram = m_player.phase() == LessonPlayer::Phase::Program;
    if (showsProgram == m_usualWidth.has_value()) {
        return;
    }
    QDockWidget* dock = findNamedPanel(m_window, "lesson");
    const int width = showsProgram ? std::max(dock->width(),
                                              std::min(widthOfProgramPage(m_player.lesson()), m_window.width() * 3 / 5))
                                   : *m_usualWidth;
    m_usualWidth = showsProgram ? std::optional(dock->width()) : std::nullopt;
    if (auto* area = qobject_cast<QMainWindow*>(dock->parentWidget()); area != nullptr && !dock->isFloating()) {
        area->resizeDocks({dock}, {width}, Qt::Horizontal);
        area->layout()->activate();
    }
    m_canvas->fit();
}

void Lessons::showPage() {
    if (m_player.phase() == LessonPlayer::Phase::Explained) {
        showNamedPanel(m_session.messages, m_window, m_player.step().panel);
        // In a program's graph, the view stays on what the learner has found.
        if (!m_player.lesson().recording) {
            m_canvas->fit();
        }
    } else if (m_player.phase() == LessonPlayer::Phase::Finished) {
        QStringList finished = QSettings().value(finishedLessonsKey).toStringList();
        finished << settingsNameOf(m_player.lesson().cover);
        finished.removeDuplicates();
        QSettings().setValue(finishedLessonsKey, finished);
    }
}

/// The palette and the inspector share a place, so a new task brings up the one that it needs.
void Lessons::revealColumn() {
    if (std::exchange(m_task, m_player.task()) == m_player.task() || m_task == nullptr) {
        return;
    }
    const auto* palette = m_window.findChild<QWidget*>("palette");
    const auto isInPalette = [palette](const std::string& control) {
        return palette->findChild<QWidget*>(qt(control)) != nullptr;
    };
    if (std::ranges::any_of(m_task->spot.controls, isInPalette)) {
        emit m_session.messages.panelRequested("palette");
    } else if (m_task->spot.node || !m_task->spot.edge.empty()) {
        emit m_session.messages.panelRequested("inspector");
    }
}

} // namespace heddle::ui
