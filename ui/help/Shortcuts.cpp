#include "ui/help/Shortcuts.h"

#include "ui/help/GroupedList.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

#include <QDialog>
#include <QHeaderView>
#include <QLineEdit>
#include <QMainWindow>
#include <QMenu>
#include <QMenuBar>
#include <QScreen>

#include <algorithm>
#include <iterator>

namespace heddle::ui {
namespace {

/// These have no QAction to be read from.
std::vector<ShortcutGroup> gesturesOfViews() {
    return {{"Canvas",
             {{"Zoom at the pointer", "Wheel"},
              {"Pan", "Space+drag or middle drag"},
              {"Select the nodes in a rectangle", "Drag on the background"},
              {"Pan, in a recording", "Drag"},
              {"Add to the selection", "Shift+click or Ctrl+click"},
              {"Add a node", "Double-click the background"},
              {"Add a node on an edge", "Double-click the edge"},
              {"Connect two nodes", "Drag from a port"},
              {"Open a kernel's source, a body or a fold", "Double-click the node"},
              {"Walk along the edges", "Arrow keys"},
              {"Walk to an edge and select it", "Shift+Left or Shift+Right"},
              {"Move the selected nodes", "Ctrl+arrow keys"},
              {"Cancel a drag, deselect, or go up a level", "Esc"}}},
            {"Timeline",
             {{"Zoom in or out", "W, S or wheel"},
              {"Pan", "A, D, Left, Right or middle drag"},
              {"Scroll the rows", "Shift+wheel"},
              {"Fit the whole launch", "F"},
              {"Zoom to a block", "Double-click"},
              {"Measure a range", "Drag"},
              {"Clear the measured range", "Esc"},
              {"Add to the selection", "Shift+click or Ctrl+click"},
              {"Previous or next launch, in the strip of launches", "Left or Right"}}},
            {"Source",
             {{"Find", "Ctrl+F"},
              {"Replace", "Ctrl+H"},
              {"Next or previous match", "F3 or Shift+F3"},
              {"Indent or unindent", "Tab or Shift+Tab"},
              {"Comment or uncomment", "Ctrl+/"}}},
            {"Streams",
             {{"Previous or next call", "Left or Right"},
              {"Move the call, or change its stream", "Ctrl+arrow keys"},
              {"Delete the call", "Del or Backspace"}}},
            {"CUDA Calls", {{"Select a call's node", "Click"}, {"Copy the lit lines", "Ctrl+C"}}},
            {"Memory", {{"Zoom in or out", "W, S or Ctrl+wheel"}, {"Pan", "A or D"}, {"Fit", "F"}}},
            {"Findings", {{"Go to the finding", "Enter"}, {"Apply its fix", "Ctrl+Enter"}}},
            {"Manual", {{"Find", "Ctrl+F"}, {"Back or forward", "Alt+Left or Alt+Right"}}}};
}

/// `path` names the submenus on the way to this one.
void gatherShortcuts(const QMenu& menu, const QString& path, std::vector<ShortcutRow>& rows) {
    for (const QAction* action : menu.actions()) {
        if (const QMenu* submenu = action->menu()) {
            gatherShortcuts(*submenu, path + action->iconText() + " › ", rows);
        } else if (action->isVisible() && !action->shortcut().isEmpty()) {
            QStringList keys;
            for (const QKeySequence& key : action->shortcuts()) {
                keys << key.toString(QKeySequence::NativeText);
            }
            rows.push_back({path + action->iconText(), keys.join(QObject::tr(" or "))});
        }
    }
}

void listShortcuts(GroupedList& list, const std::vector<ShortcutGroup>& groups, const QString& filter) {
    const QStringList words = filter.split(' ', Qt::SkipEmptyParts);
    list.clear();
    for (const ShortcutGroup& group : groups) {
        QTreeWidgetItem* title = nullptr;
        for (const ShortcutRow& row : group.rows) {
            if (hasEveryWord(group.title + ' ' + row.action + ' ' + row.keys, words)) {
                title = title != nullptr ? title : list.addGroup(group.title);
                title->addChild(new QTreeWidgetItem({row.action, row.keys}));
            }
        }
    }
}

} // namespace

std::vector<ShortcutGroup> shortcutsOf(const QMainWindow& window) {
    std::vector<ShortcutGroup> groups;
    for (const QAction* entry : window.menuBar()->actions()) {
        ShortcutGroup group{QObject::tr("%1 menu").arg(entry->iconText()), {}};
        if (const QMenu* menu = entry->menu()) {
            gatherShortcuts(*menu, {}, group.rows);
        }
        if (!group.rows.empty()) {
            groups.push_back(std::move(group));
        }
    }
    std::ranges::move(gesturesOfViews(), std::back_inserter(groups));
    return groups;
}

QWidget* makeShortcutsWindow(QMainWindow& window) {
    auto* dialog = new QDialog(&window);
    dialog->setWindowTitle(QObject::tr("Keyboard shortcuts"));
    auto* filter = identify(new QLineEdit, "shortcuts.filter", QObject::tr("Filter the shortcuts"));
    filter->setPlaceholderText(QObject::tr("Filter by command or key"));
    filter->setClearButtonEnabled(true);
    filter->addAction(themedIcon("search"), QLineEdit::LeadingPosition);
    auto* list = identify(new GroupedList(2), "shortcuts.list", QObject::tr("Shortcuts"));
    list->header()->setSectionResizeMode(QHeaderView::Stretch);
    QLabel* hint = makeWrappedLabel();
    const auto refill = [list, hint, groups = shortcutsOf(window)](const QString& text) {
        listShortcuts(*list, groups, text);
        hint->setText(
            list->topLevelItemCount() == 0
                ? QObject::tr("No shortcut matches. Ctrl+K in the main window finds every command by name.")
                : QObject::tr("A view's keys, and a menu's keys for nodes, need the focus to be in that view."));
    };
    QObject::connect(filter, &QLineEdit::textChanged, list, refill);
    refill({});
    constexpr int margin = spacing::margin;
    columnLayout(dialog, {margin, margin, margin, margin}, spacing::normal, {filter, BoxItem(list, 1), hint});
    const int letter = fontOf(TextStyle::Body).pixelSize();
    dialog->resize(QSize(56 * letter, 50 * letter).boundedTo(window.screen()->availableSize() * 0.9));
    return dialog;
}

} // namespace heddle::ui
