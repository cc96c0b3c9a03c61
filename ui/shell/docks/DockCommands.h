#pragma once

#include "ui/shell/docks/DockArea.h"

class QMenu;

namespace heddle::ui {

/// What can be done to the panel that has the focus, from the Window menu, a tab or a title.
class DockCommands : public QObject {
    Q_OBJECT

public:
    DockCommands(DockArea& area, QWidget& canvas);

    void fillMenu(QMenu& menu) const;
    void popUp(Dock& dock, QPoint global);
    void toggleMaximised(Dock* dock);
    /// Null while the canvas, or something outside the area, was the last to have the focus.
    Dock* current() const { return m_current; }
    void makeCurrent(Dock* dock);

signals:
    void currentChanged();

private:
    void addPanelAction(const QString& text, const std::function<void(Dock&)>& act);
    void moveTo(Dock& dock, Qt::DockWidgetArea side, Qt::Orientation split);
    void focusNext(int step);
    void refresh();

    DockArea& m_area;
    QWidget& m_canvas;
    Dock* m_current = nullptr;
    QAction* m_maximise;
    QList<QAction*> m_panelActions;
    QList<QAction*> m_focusActions;
};

} // namespace heddle::ui
