#pragma once

#include <QTreeWidget>

namespace heddle::ui {

/// Rows under bold titles, which are always open and cannot be chosen.
class GroupedList : public QTreeWidget {
public:
    explicit GroupedList(int columns);

    QTreeWidgetItem* addGroup(const QString& title);
};

} // namespace heddle::ui
