#include "ui/shell/docks/DockCommands.h"

#include <QApplication>
#include <QMenu>

namespace heddle::ui {

DockCommands::DockCommands(DockArea& area, QWidget& canvas)
    : QObject(&area), m_area(area), m_canvas(canvas), m_maximise(new QAction(this)) {
    m_maximise->setShortcut(Qt::CTRL | Qt::Key_M);
    connect(m_maximise, &QAction::triggered, this, [this] { toggleMaximised(m_current); });
    addPanelAction({}, [](Dock& dock) {
        const QSize size = dock.size().expandedTo({480, 320}).boundedTo(dock.window()->size() * 0.7);
        const QPoint middle = dock.window()->geometry().center();
        dock.setFloating(!dock.isFloating());
        if (dock.isFloating()) {
            dock.setGeometry({middle - QPoint(size.width(), size.height()) / 2, size});
        }
    });
    addPanelAction(tr("Split the panel from its tabs"), [this](Dock& dock) {
        const Qt::DockWidgetArea side = m_area.dockWidgetArea(&dock);
        moveTo(dock, side,
               side == Qt::LeftDockWidgetArea || side == Qt::RightDockWidgetArea ? Qt::Vertical : Qt::Horizontal);
    });
    addPanelAction(tr("Move the panel left"), [this](Dock& dock) { moveTo(dock, Qt::LeftDockWidgetArea, {}); });
    addPanelAction(tr("Move the panel right"), [this](Dock& dock) { moveTo(dock, Qt::RightDockWidgetArea, {}); });
    addPanelAction(tr("Move the panel down"), [this](Dock& dock) { moveTo(dock, Qt::BottomDockWidgetArea, {}); });
    addPanelAction(tr("Close the panel"), &Dock::close);
    for (const int step : {1, -1}) {
        auto* action = new QAction(step > 0 ? tr("Next panel") : tr("Previous panel"), this);
        action->setShortcut(step > 0 ? QKeySequence(Qt::Key_F6) : Qt::SHIFT | Qt::Key_F6);
        connect(action, &QAction::triggered, this, [this, step] { focusNext(step); });
        m_focusActions << action;
    }

    connect(qApp, &QApplication::focusChanged, this, [this](QWidget* /*old*/, QWidget* now) {
        const auto holder = std::ranges::find_if(m_area.docks(), [now](Dock* dock) { return dock->isAncestorOf(now); });
        if (holder != m_area.docks().end()) {
            makeCurrent(*holder);
        } else if (m_area.centralWidget()->isAncestorOf(now)) {
            makeCurrent(nullptr);
        }
    });
    connect(&area, &DockArea::changed, this, &DockCommands::refresh);
    for (Dock* dock : area.docks()) {
        connect(dock, &Dock::topLevelChanged, this, &DockCommands::refresh);
        connect(dock, &Dock::titleDoubleClicked, this, [this, dock] { toggleMaximised(dock); });
    }
    refresh();
}

void DockCommands::addPanelAction(const QString& text, const std::function<void(Dock&)>& act) {
    m_panelActions << new QAction(text, this);
    connect(m_panelActions.back(), &QAction::triggered, this, [this, act] {
        Dock* dock = m_current;
        m_area.restore();
        act(*dock);
        if (!dock->isHidden()) {
            m_area.reveal(*dock);
            dock->takeFocus();
        }
    });
}

/// With no orientation, it joins the tabs on that side.
void DockCommands::moveTo(Dock& dock, Qt::DockWidgetArea side, Qt::Orientation split) {
    const auto neighbour = std::ranges::find_if(m_area.docks(), [&](Dock* other) {
        return other != &dock && other->isInFront() && !other->isFloating() && m_area.dockWidgetArea(other) == side;
    });
    dock.setFloating(false);
    m_area.addDockWidget(side, &dock, split == Qt::Vertical ? Qt::Vertical : Qt::Horizontal);
    if (split == Qt::Orientation{} && neighbour != m_area.docks().end()) {
        m_area.tabifyDockWidget(*neighbour, &dock);
    }
}

void DockCommands::fillMenu(QMenu& menu) const {
    menu.addAction(m_maximise);
    menu.addActions(m_panelActions);
    menu.addSeparator();
    menu.addActions(m_focusActions);
}

void DockCommands::popUp(Dock& dock, QPoint global) {
    m_area.reveal(dock);
    dock.takeFocus();
    makeCurrent(&dock);
    auto* menu = new QMenu(&m_area);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction(m_maximise);
    menu->addActions(m_panelActions);
    menu->popup(global);
}

void DockCommands::toggleMaximised(Dock* dock) {
    if (dock != nullptr && dock->isFloating()) {
        dock->setWindowState(dock->windowState() ^ Qt::WindowMaximized);
    } else if (m_area.isMaximised()) {
        m_area.restore();
    } else {
        m_area.maximise(dock);
    }
    if (dock != nullptr) {
        dock->takeFocus();
    }
    makeCurrent(dock);
}

void DockCommands::makeCurrent(Dock* dock) {
    if (std::exchange(m_current, dock) != dock) {
        refresh();
        emit currentChanged();
    }
}

void DockCommands::focusNext(int step) {
    QList<Dock*> ring = m_area.docks();
    ring.removeIf([](const Dock* dock) { return !dock->isInFront(); });
    if (m_canvas.isVisible()) {
        ring.prepend(nullptr);
    }
    Dock* next = ring.value((ring.indexOf(m_current) + step + ring.size()) % std::max<qsizetype>(ring.size(), 1));
    if (next != nullptr) {
        next->takeFocus();
    } else {
        m_canvas.activateWindow();
        m_canvas.setFocus(Qt::ShortcutFocusReason);
    }
    makeCurrent(next);
}

void DockCommands::refresh() {
    if (m_current != nullptr && m_current->isHidden()) {
        makeCurrent(nullptr);
    }
    m_maximise->setText(m_area.isMaximised()   ? tr("Restore the panels")
                        : m_current != nullptr ? tr("Maximise the panel")
                                               : tr("Maximise the canvas"));
    m_maximise->setEnabled(m_area.isVisible());
    m_panelActions.front()->setText(m_current != nullptr && m_current->isFloating() ? tr("Dock the panel")
                                                                                    : tr("Float the panel"));
    for (QAction* action : m_panelActions) {
        action->setEnabled(m_area.isVisible() && m_current != nullptr);
    }
    for (QAction* action : m_focusActions) {
        action->setEnabled(m_area.isVisible());
    }
}

} // namespace heddle::ui
