#include "ui/shell/docks/DockHeaders.h"

#include "ui/widgets/Boxes.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Widgets.h"

#include <QApplication>
#include <QLayout>
#include <QMouseEvent>
#include <QStyle>
#include <QTabBar>

namespace heddle::ui {
namespace {

constexpr auto tabsName = "panelTabs";
constexpr auto buttonsName = "dockButtons";

void markAsCurrent(QWidget& header, bool isCurrent) {
    if (header.property("current") != isCurrent) {
        header.setProperty("current", isCurrent);
        header.style()->polish(&header);
        header.update();
    }
}

void sendMouse(QWidget& target, QEvent::Type type, QPoint local, QPointF global) {
    const bool isRelease = type == QEvent::MouseButtonRelease;
    QMouseEvent event(type, local, global, type == QEvent::MouseMove ? Qt::NoButton : Qt::LeftButton,
                      isRelease ? Qt::NoButton : Qt::LeftButton, Qt::NoModifier);
    QApplication::sendEvent(&target, &event);
}

} // namespace

DockHeaders::DockHeaders(DockArea& area, DockCommands& commands) : QObject(&area), m_area(area), m_commands(commands) {
    area.installEventFilter(this);
    for (Dock* dock : area.docks()) {
        dock->setButtons(makeButtons([dock] { return dock; }));
        dock->titleBarWidget()->setContextMenuPolicy(Qt::CustomContextMenu);
        connect(dock->titleBarWidget(), &QWidget::customContextMenuRequested, this,
                [this, dock](QPoint point) { m_commands.popUp(*dock, dock->titleBarWidget()->mapToGlobal(point)); });
        connect(dock, &Dock::topLevelChanged, this, &DockHeaders::follow, Qt::QueuedConnection);
        connect(dock, &Dock::dockLocationChanged, this, &DockHeaders::follow, Qt::QueuedConnection);
    }
    connect(&area, &DockArea::changed, this, &DockHeaders::follow);
    connect(&commands, &DockCommands::currentChanged, this, &DockHeaders::follow);
}

QWidget* DockHeaders::makeButtons(const std::function<Dock*()>& dock) {
    QPushButton* maximise = makeButton(
        {}, "dock.maximise", Role::Flat, [=, this] { m_commands.toggleMaximised(dock()); },
        tr("Maximise or restore this panel (Ctrl+M)"));
    QPushButton* more = makeButton({}, "dock.more", Role::Flat, {}, tr("Float, split, move or close this panel"));
    connect(more, &QPushButton::clicked, this,
            [=, this] { m_commands.popUp(*dock(), more->mapToGlobal(more->rect().bottomLeft())); });
    more->setIcon(themedIcon("more"));
    const auto showState = [this, maximise] {
        maximise->setIcon(themedIcon(m_area.isMaximised() ? "restore" : "maximise"));
    };
    connect(&m_area, &DockArea::changed, maximise, showState);
    showState();
    for (QPushButton* button : {maximise, more}) {
        // The keyboard has the Window menu.
        button->setFocusPolicy(Qt::NoFocus);
        button->setAccessibleName(button->toolTip());
        button->setFixedSize(24, 24);
        button->setIconSize({14, 14});
    }
    QWidget* buttons = widgetWith(rowLayout(nullptr, {}, 0, {maximise, more}));
    buttons->setObjectName(buttonsName);
    return buttons;
}

void DockHeaders::dress(QTabBar& tabs) {
    identify(&tabs, tabsName, tr("Panels"));
    tabs.setElideMode(Qt::ElideNone);
    tabs.setUsesScrollButtons(true);
    tabs.setContextMenuPolicy(Qt::CustomContextMenu);
    // Its name gives it another style, and so its tabs other sizes.
    tabs.style()->polish(&tabs);
    QEvent restyled(QEvent::StyleChange);
    QApplication::sendEvent(&tabs, &restyled);
    m_area.layout()->invalidate();
    tabs.installEventFilter(this);
    QWidget* buttons = makeButtons([this, &tabs] { return dockOfTab(m_area, tabs, tabs.currentIndex()); });
    buttons->setParent(&tabs);
    buttons->adjustSize();
    connect(&tabs, &QTabBar::tabBarClicked, this, [this, &tabs](int index) {
        if (const QPointer dock = dockOfTab(m_area, tabs, index)) {
            tabs.setCurrentIndex(index);
            dock->takeFocus();
        }
    });
    connect(&tabs, &QTabBar::tabBarDoubleClicked, this, [this, &tabs](int index) {
        if (Dock* dock = dockOfTab(m_area, tabs, index)) {
            QMetaObject::invokeMethod(this, [this, dock] { m_commands.toggleMaximised(dock); }, Qt::QueuedConnection);
        }
    });
    connect(&tabs, &QWidget::customContextMenuRequested, this, [this, &tabs](QPoint point) {
        if (Dock* dock = dockOfTab(m_area, tabs, tabs.tabAt(point) >= 0 ? tabs.tabAt(point) : tabs.currentIndex())) {
            m_commands.popUp(*dock, tabs.mapToGlobal(point));
        }
    });
}

void DockHeaders::follow() {
    m_isDue = false;
    QSet<const Dock*> withTabs;
    for (QTabBar* tabs : tabBarsOf(m_area)) {
        if (tabs->objectName() != tabsName) {
            dress(*tabs);
        }
        bool holdsCurrent = false;
        for (int index = 0; index < tabs->count(); ++index) {
            const Dock* dock = dockOfTab(m_area, *tabs, index);
            withTabs << dock;
            holdsCurrent = holdsCurrent || dock == m_commands.current();
        }
        markAsCurrent(*tabs, holdsCurrent);
        // Where the tabs need the room, the buttons' commands are still in their context menu.
        auto* buttons = tabs->findChild<QWidget*>(buttonsName);
        buttons->move(tabs->width() - buttons->width() - spacing::tight, (tabs->height() - buttons->height()) / 2);
        buttons->setVisible(tabs->sizeHint().width() <= buttons->x());
    }
    for (Dock* dock : m_area.docks()) {
        dock->setHasTab(withTabs.contains(dock) && !dock->isFloating());
        markAsCurrent(*dock->findChild<QWidget*>("dockTitle"), dock == m_commands.current());
    }
}

/// Qt drags a dock by its title. It drags one by its tab only with GroupedDragging, which also makes a title drag all
/// the tabs beside it. So a tab that leaves its bar hands the drag to its dock's title.
bool DockHeaders::tearOff(QTabBar& tabs, const QMouseEvent& event) {
    const int slack = 2 * QApplication::startDragDistance();
    Dock* dock = dockOfTab(m_area, tabs, tabs.currentIndex());
    if (dock == nullptr || !event.buttons().testFlag(Qt::LeftButton) ||
        tabs.rect().adjusted(-slack, -slack, slack, slack).contains(event.pos())) {
        return false;
    }
    sendMouse(tabs, QEvent::MouseButtonRelease, event.pos(), event.globalPosition());
    dock->setHasTab(false);
    const QPoint grip(3 * spacing::margin, dock->titleBarWidget()->height() / 2);
    sendMouse(*dock, QEvent::MouseButtonPress, grip, dock->mapToGlobal(grip));
    sendMouse(*dock, QEvent::MouseMove, grip + QPoint(slack, slack), event.globalPosition());
    return true;
}

bool DockHeaders::eventFilter(QObject* watched, QEvent* event) {
    auto* tabs = qobject_cast<QTabBar*>(watched);
    if (tabs != nullptr && event->type() == QEvent::MouseMove) {
        return tearOff(*tabs, *static_cast<QMouseEvent*>(event));
    }
    constexpr std::array rearranging{QEvent::LayoutRequest, QEvent::ChildAdded, QEvent::Resize, QEvent::Show,
                                     QEvent::Hide};
    if (std::ranges::count(rearranging, event->type()) > 0 && !std::exchange(m_isDue, true)) {
        QMetaObject::invokeMethod(this, &DockHeaders::follow, Qt::QueuedConnection);
    }
    return false;
}

} // namespace heddle::ui
