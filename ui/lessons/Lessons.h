#pragma once

#include "ui/lessons/LessonPointer.h"

class QMenu;
class QSplitter;

namespace heddle::ui {

/// Those that come with Heddle, in the order of their folders' names.
std::vector<LessonCover> installedLessons();

/// A window's lessons: the ways to open one, the panel that shows it, and which have been finished.
class Lessons : public QObject {
    Q_OBJECT

public:
    /// `mayDiscard` asks about unsaved changes.
    Lessons(Session& session, Runner& runner, QWidget& window, std::function<bool()> mayDiscard);

    /// Puts the panel ahead of the first column, which is the palette's.
    void addTo(QSplitter& columns, Canvas& canvas);
    void fillMenu(QMenu& menu);
    /// The start page's list.
    QWidget* makeShelf();

    /// A lesson's folder or its script. False, and changes nothing, if it cannot be read or the user cancels.
    bool open(const std::filesystem::path& path);
    LessonPlayer& player() { return m_player; }
    /// The installed lesson after the open one, or null.
    const LessonCover* following() const;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void follow();
    void makeRoom();

    Session& m_session;
    QWidget& m_window;
    std::function<bool()> m_mayDiscard;
    std::vector<LessonCover> m_installed = installedLessons();
    LessonPlayer m_player;
    std::unique_ptr<LessonPointer> m_pointer;
    QWidget* m_palette = nullptr;
    Canvas* m_canvas = nullptr;
};

} // namespace heddle::ui
