#pragma once

#include "ui/shell/docks/DockCommands.h"

namespace heddle::ui {

/// Gives each group of panels one header: its tabs, or the title of a panel that is alone. Both have the same buttons,
/// show which panel has the focus, and can be dragged.
class DockHeaders : public QObject {
    Q_OBJECT

public:
    DockHeaders(DockArea& area, DockCommands& commands);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QWidget* makeButtons(const std::function<Dock*()>& dock);
    void dress(QTabBar& tabs);
    void follow();
    bool tearOff(QTabBar& tabs, const QMouseEvent& event);

    DockArea& m_area;
    DockCommands& m_commands;
    bool m_isDue = false;
};

} // namespace heddle::ui
