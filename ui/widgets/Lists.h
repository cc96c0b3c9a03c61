#pragma once

#include "ui/widgets/TextSize.h"
#include "ui/widgets/Widgets.h"

#include <QHeaderView>
#include <QTreeWidget>

namespace heddle::ui {

/// A list whose columns are as wide as their texts, up to `maxColumnWidth`. Its header is hidden.
inline QTreeWidget* makeColumnList(const QString& objectName, const QString& accessibleName, int columns,
                                   int maxColumnWidth) {
    auto* list = identify(new QTreeWidget, objectName, accessibleName);
    keepCellsOnOneLine(list);
    list->setColumnCount(columns);
    list->setHeaderHidden(true);
    list->setRootIsDecorated(false);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    followTextSize(list, [=] { list->header()->setMaximumSectionSize(forText(maxColumnWidth)); });
    return list;
}

/// Adds or removes rows at the end. The other items stay, since a click on one may be what led here.
inline void setRowCount(QTreeWidget* list, std::size_t rows) {
    while (std::cmp_greater(list->topLevelItemCount(), rows)) {
        delete list->takeTopLevelItem(list->topLevelItemCount() - 1);
    }
    while (std::cmp_less(list->topLevelItemCount(), rows)) {
        list->addTopLevelItem(new QTreeWidgetItem);
    }
}

} // namespace heddle::ui
