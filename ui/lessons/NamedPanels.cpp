#include "ui/lessons/NamedPanels.h"

#include "ui/model/Messages.h"
#include "ui/widgets/Text.h"

#include <QDockWidget>
#include <QTabBar>

namespace heddle::ui {
namespace {

/// -1 if it has none.
int tabCalled(const QTabBar& tabs, const QString& caption) {
    int index = tabs.count() - 1;
    while (index >= 0 && tabs.tabText(index) != caption) {
        --index;
    }
    return index;
}

} // namespace

QDockWidget* findNamedPanel(const QWidget& window, const std::string& name) {
    return window.findChild<QDockWidget*>("panel." + qt(name).section('/', 0, 0).toLower());
}

void showNamedPanel(Messages& messages, const QWidget& window, const std::string& name) {
    if (name.empty()) {
        return;
    }
    emit messages.panelRequested(qt(name).section('/', 0, 0));
    const QString page = qt(name).section('/', 1);
    const QDockWidget* dock = page.isEmpty() ? nullptr : findNamedPanel(window, name);
    for (QTabBar* tabs : dock != nullptr ? dock->findChildren<QTabBar*>() : QList<QTabBar*>()) {
        if (const int index = tabCalled(*tabs, page); index >= 0) {
            tabs->setCurrentIndex(index);
        }
    }
}

QRect boxOfNamedPanel(const QWidget& window, const std::string& name) {
    const QDockWidget* dock = findNamedPanel(window, name);
    if (dock == nullptr || dock->isHidden() || dock->isFloating()) {
        return {};
    }
    if (!dock->visibleRegion().isEmpty() || !dock->widget()->visibleRegion().isEmpty()) {
        return dock->widget()->rect().adjusted(5, 5, -5, -5).translated(dock->widget()->mapTo(&window, QPoint()));
    }
    for (const QTabBar* tabs : window.findChildren<QTabBar*>("panelTabs")) {
        if (const int index = tabCalled(*tabs, dock->windowTitle()); index >= 0 && tabs->isVisible()) {
            return (tabs->tabRect(index) & tabs->rect()).translated(tabs->mapTo(&window, QPoint()));
        }
    }
    return {};
}

} // namespace heddle::ui
