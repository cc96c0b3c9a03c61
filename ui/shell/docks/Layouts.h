#pragma once

#include "ui/shell/docks/DockArea.h"

class QActionGroup;
class QMenu;

namespace heddle::ui {

/// The last two give the bottom panels more room: for a trace without graphs, and for a lesson that uses a wide panel.
/// The menu calls them Diagnosing and Learning too.
enum class Task : std::uint8_t { Designing, Diagnosing, Learning, DiagnosingStreams, LearningWide };

/// One arrangement of the panels for each task: the user's own once there is one, or else the default.
class Layouts : public QObject {
    Q_OBJECT

public:
    explicit Layouts(DockArea& area);

    /// Remembers the arrangement in use, and puts up that of the task.
    void use(Task task);
    /// Only if it has changed, so that an untouched window leaves alone what another has saved.
    void remember();
    /// Of the task in use.
    void reset();
    void fillMenu(QMenu& menu);

private:
    void arrangeByDefault();

    DockArea& m_area;
    QActionGroup* m_choices;
    std::optional<Task> m_task;
    Arrangement m_remembered;
};

} // namespace heddle::ui
