#include "ui/lessons/Lessons.h"

#include "engine/base/Error.h"
#include "ui/canvas/Canvas.h"
#include "ui/lessons/LessonPanel.h"
#include "ui/lessons/LessonParts.h"
#include "ui/model/Shipped.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Text.h"

#include <QFileDialog>
#include <QMenu>
#include <QSettings>
#include <QSplitter>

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

void Lessons::addTo(QSplitter& columns, Canvas& canvas) {
    m_canvas = &canvas;
    m_palette = columns.widget(0);
    columns.insertWidget(0, makeLessonPanel(*this));
    columns.installEventFilter(this);
    m_pointer = std::make_unique<LessonPointer>(m_player, m_session, canvas, m_window);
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
    emit m_session.messages.panelRequested(m_session.document.get().streamPrograms.empty() ? "timeline" : "streams");
    m_canvas->fit();
    return true;
}

const LessonCover* Lessons::following() const {
    const auto found = std::ranges::find(m_installed, m_player.lesson().cover.folder, &LessonCover::folder);
    return m_installed.end() - found > 1 ? &found[1] : nullptr;
}

void Lessons::follow() {
    makeRoom();
    if (m_player.phase() == LessonPlayer::Phase::Explained) {
        m_canvas->fit();
    }
    if (m_player.phase() == LessonPlayer::Phase::Finished) {
        QStringList finished = QSettings().value(finishedLessonsKey).toStringList();
        finished << settingsNameOf(m_player.lesson().cover);
        finished.removeDuplicates();
        QSettings().setValue(finishedLessonsKey, finished);
    }
}

/// In a narrow window the lesson takes the palette's place, except in a step that needs it.
void Lessons::makeRoom() {
    constexpr int roomForBoth = 1500;
    const auto usesPalette = [this](const LessonTask& task) {
        return std::ranges::any_of(task.spot.controls, [this](const std::string& control) {
            return m_palette->findChild<QWidget*>(qt(control)) != nullptr;
        });
    };
    m_palette->setVisible(m_player.phase() == LessonPlayer::Phase::Closed ||
                          m_palette->parentWidget()->width() >= roomForBoth ||
                          std::ranges::any_of(m_player.step().tasks, usesPalette));
}

bool Lessons::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::Resize) {
        makeRoom();
    }
    return false;
}

} // namespace heddle::ui
