#pragma once

#include "ui/lessons/LessonPointer.h"

class QMenu;

namespace heddle::ui {

/// Those that come with Heddle, in the order of their folders' names.
std::vector<LessonCover> installedLessons();

/// A window's lessons: the ways to open one, the panel that shows it, and which have been finished.
class Lessons : public QObject {
    Q_OBJECT

public:
    /// `mayDiscard` asks about unsaved changes.
    Lessons(Session& session, Runner& runner, QWidget& window, std::function<bool()> mayDiscard);

    /// Call it once.
    QWidget* makePanel(Canvas& canvas);
    void fillMenu(QMenu& menu);
    /// The start page's list.
    QWidget* makeShelf();

    /// A lesson's folder or its script. False, and changes nothing, if it cannot be read or the user cancels.
    bool open(const std::filesystem::path& path);
    LessonPlayer& player() { return m_player; }
    Session& session() { return m_session; }
    /// The installed lesson after the open one, or null.
    const LessonCover* following() const;

    bool isOpen() const { return m_isOpen; }

signals:
    void openChanged();

private:
    void follow();
    void fitColumn();
    void showPage();
    void revealColumn();

    Session& m_session;
    QWidget& m_window;
    std::function<bool()> m_mayDiscard;
    std::vector<LessonCover> m_installed = installedLessons();
    LessonPlayer m_player;
    std::unique_ptr<LessonPointer> m_pointer;
    const LessonTask* m_task = nullptr;
    bool m_isOpen = false;
    /// The phase and the step that the window was last arranged for.
    std::pair<LessonPlayer::Phase, std::size_t> m_page;
    /// The width that the column had before it was widened for the program.
    std::optional<int> m_usualWidth;
    Canvas* m_canvas = nullptr;
};

} // namespace heddle::ui
