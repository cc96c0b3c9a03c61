#include "ui/help/GroupedList.h"

#include "ui/widgets/Theme.h"

namespace heddle::ui {

GroupedList::GroupedList(int columns) {
    setColumnCount(columns);
    setHeaderHidden(true);
    setRootIsDecorated(false);
    setItemsExpandable(false);
    setIndentation(0);
    setWordWrap(true);
    setVerticalScrollMode(ScrollPerPixel);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
}

QTreeWidgetItem* GroupedList::addGroup(const QString& title) {
    const bool isFirst = topLevelItemCount() == 0;
    auto* group = new QTreeWidgetItem(this, {title});
    // The font takes all but its weight from the list.
    QFont bold;
    bold.setWeight(QFont::DemiBold);
    group->setFont(0, bold);
    group->setTextAlignment(0, Qt::AlignLeft | Qt::AlignBottom);
    group->setSizeHint(0, {0, fontMetrics().height() + spacing::normal + (isFirst ? 0 : spacing::margin)});
    group->setFlags(Qt::ItemIsEnabled);
    group->setFirstColumnSpanned(true);
    group->setExpanded(true);
    return group;
}

} // namespace heddle::ui
