#include "ui/shell/docks/DockArea.h"

#include <QApplication>
#include <QLayout>
#include <QResizeEvent>
#include <QTabBar>

namespace heddle::ui {

DockArea::DockArea(QWidget* centre) {
    setWindowFlags(Qt::Widget);
    setObjectName("docks");
    setDockOptions(AllowNestedDocks | AllowTabbedDocks);
    setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    setDocumentMode(true);
    // Qt's own menu would offer panels that the open file lacks.
    setContextMenuPolicy(Qt::PreventContextMenu);
    setCentralWidget(centre);
}

void DockArea::add(Dock* dock, std::function<bool()> isOffered) {
    m_docks << dock;
    m_isOffered[dock] = std::move(isOffered);
    addDockWidget(Qt::BottomDockWidgetArea, dock);
    // Side by side, they would widen the window before a layout has placed them.
    if (dock != m_docks.front()) {
        tabifyDockWidget(m_docks.front(), dock);
    }
    dock->hide();
    connect(dock, &Dock::closedByUser, this, [this, dock] {
        restore();
        setClosed(m_closed + QStringList{dock->name()});
    });
}

Dock* DockArea::find(const QString& name) const {
    const auto found = std::ranges::find(m_docks, name, &Dock::name);
    return found != m_docks.end() ? *found : nullptr;
}

bool DockArea::isOffered(const Dock& dock) const {
    return m_isOffered[&dock]();
}

void DockArea::refresh() {
    if (m_maximised != nullptr && !isOffered(*m_maximised)) {
        restore();
        return;
    }
    for (Dock* dock : m_docks) {
        const bool fits = dock->isFloating() ? isVisible() : !isMaximised() || dock == m_maximised;
        if (const bool shows = fits && isOffered(*dock) && !m_closed.contains(dock->name());
            shows == dock->isHidden()) {
            dock->setVisible(shows);
        }
    }
    layout()->activate();
    emit changed();
}

bool DockArea::reveal(Dock& dock) {
    if (!isOffered(dock)) {
        return false;
    }
    const QPointer focused = QApplication::focusWidget();
    if (&dock != m_maximised && !dock.isFloating()) {
        restore();
    }
    m_closed.removeAll(dock.name());
    refresh();
    for (QTabBar* tabs : tabBarsOf(*this)) {
        for (int index = 0; index < tabs->count(); ++index) {
            if (dockOfTab(*this, *tabs, index) == &dock) {
                tabs->setCurrentIndex(index);
            }
        }
    }
    if (dock.isFloating()) {
        dock.raise();
    }
    // Qt would pass the focus of a panel that went behind this one to any field of the window.
    if (focused && !focused->isVisible()) {
        dock.takeFocus();
    }
    return true;
}

void DockArea::revealFirstTabs() {
    restore();
    refresh();
    for (QTabBar* tabs : tabBarsOf(*this)) {
        tabs->setCurrentIndex(0);
    }
}

void DockArea::maximise(Dock* dock) {
    restore();
    m_beforeMaximising = saveState();
    m_maximised = dock;
    if (dock != nullptr) {
        // Dragging it away would leave the window empty.
        dock->setFeatures(Dock::DockWidgetClosable);
    }
    centralWidget()->setVisible(dock == nullptr);
    refresh();
}

void DockArea::restore() {
    if (const std::optional<QByteArray> before = std::exchange(m_beforeMaximising, std::nullopt)) {
        if (Dock* dock = std::exchange(m_maximised, nullptr)) {
            dock->setFeatures(Dock::DockWidgetClosable | Dock::DockWidgetMovable | Dock::DockWidgetFloatable);
        }
        QHash<Dock*, QRect> floating;
        for (Dock* dock : m_docks) {
            if (dock->isFloating()) {
                floating[dock] = dock->geometry();
            }
        }
        centralWidget()->show();
        restoreState(*before);
        for (const auto& [dock, place] : floating.asKeyValueRange()) {
            dock->setGeometry(place);
        }
        refresh();
    }
}

QWidget* DockArea::mainView() const {
    return m_maximised != nullptr ? m_maximised->widget() : centralWidget();
}

Arrangement DockArea::arrangement() const {
    return {m_beforeMaximising.value_or(saveState()), m_closed};
}

bool DockArea::arrange(const Arrangement& arrangement) {
    restore();
    const bool isRead = restoreState(arrangement.state);
    setClosed(isRead ? arrangement.closed : m_closed);
    return isRead;
}

void DockArea::setClosed(const QStringList& names) {
    m_closed = names;
    refresh();
}

bool DockArea::event(QEvent* event) {
    const bool result = QMainWindow::event(event);
    // A floating panel is a window of its own, and would stay beside the start page.
    if ((event->type() == QEvent::Show || event->type() == QEvent::Hide) && !event->spontaneous()) {
        QMetaObject::invokeMethod(this, &DockArea::refresh, Qt::QueuedConnection);
    }
    return result;
}

/// Qt would give all of a change in height to the canvas.
void DockArea::resizeEvent(QResizeEvent* event) {
    const auto bottom = std::ranges::find_if(m_docks, [this](Dock* dock) {
        return dock->isInFront() && !dock->isFloating() && dockWidgetArea(dock) == Qt::BottomDockWidgetArea;
    });
    const int before = event->oldSize().height();
    if (bottom == m_docks.end() || isMaximised() || before <= 0 || before == height()) {
        return;
    }
    const auto heightBelowCanvas = [this] { return height() - centralWidget()->geometry().bottom() - 2; };
    if (heightBelowCanvas() != m_bottomHeight) {
        m_bottomShare = static_cast<double>(heightBelowCanvas()) / before;
    }
    resizeDocks({*bottom}, {qRound(m_bottomShare * height())}, Qt::Vertical);
    layout()->activate();
    m_bottomHeight = heightBelowCanvas();
}

Dock* dockOfTab(const DockArea& area, const QTabBar& tabs, int index) {
    const auto found = std::ranges::find(area.docks(), tabs.tabData(index).value<quintptr>(),
                                         [](const QWidget* dock) { return reinterpret_cast<quintptr>(dock); });
    return found != area.docks().end() ? *found : nullptr;
}

QList<QTabBar*> tabBarsOf(const DockArea& area) {
    QList<QTabBar*> bars = area.findChildren<QTabBar*>(Qt::FindDirectChildrenOnly);
    bars.removeIf([](const QTabBar* tabs) { return tabs->isHidden() || tabs->count() < 2; });
    return bars;
}

} // namespace heddle::ui
