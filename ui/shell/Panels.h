#pragma once

#include "ui/model/Runner.h"
#include "ui/shell/docks/Layouts.h"

class QMenu;
class QStackedWidget;

namespace heddle::ui {

class AnalysisPanel;
class Canvas;
class Digest;
class DockCommands;
class Lessons;
class ProgramRecorder;

/// The canvas and every panel: which of them a file has, and which layout it opens in.
class Panels : public QObject {
    Q_OBJECT

public:
    struct Sources {
        Session& session;
        Compiler& compiler;
        Runner& runner;
        ProgramRecorder& recorder;
        const Digest& digest;
        Lessons& lessons;
        Canvas& canvas;
        QAction& join;
    };

    explicit Panels(const Sources& sources);

    DockArea& area() const { return *m_area; }
    Layouts& layouts() const { return *m_layouts; }
    /// By the name of a panel, in any case, or of a page of the analysis. False if there is none such for what is open.
    bool showPanel(const QString& name);
    /// Puts up the layout for what is open, on its first panels. The area must have its size by now.
    void followFile();
    void focusCanvas();
    /// The panel that last had the focus, or else the canvas.
    void focusCurrent();
    void fillGoToMenu(QMenu& menu);
    void fillWindowMenu(QMenu& menu);

private:
    void add(const QString& name, const QString& title, QWidget* panel, std::function<bool()> isOffered);
    void addColumns(const Sources& sources);
    void addViews(const Sources& sources);
    void refreshActions();

    Session& m_session;
    Lessons& m_lessons;
    Canvas& m_canvas;
    AnalysisPanel* m_analysis;
    DockArea* m_area;
    Layouts* m_layouts;
    DockCommands* m_commands = nullptr;
    /// One for each dock.
    QList<QAction*> m_actions;
};

} // namespace heddle::ui
