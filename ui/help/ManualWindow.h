#pragma once

#include "ui/help/Manual.h"

#include <QWidget>

#include <vector>

class QLabel;
class QLineEdit;
class QPushButton;
class QTreeWidgetItem;

namespace heddle::ui {

class GroupedList;
class ManualView;

/// The manual: its contents or the results of a search on the left, and a page on the right.
class ManualWindow : public QWidget {
    Q_OBJECT

public:
    /// `folder` is laid out as `manualFolder` is.
    explicit ManualWindow(const QDir& folder);

    /// A path within the folder, which may end in an #anchor.
    void showPage(const QString& page);

protected:
    void mousePressEvent(QMouseEvent* event) override;

private:
    struct Visit {
        QUrl page;
        int scrolled = 0;
    };

    void addShortcuts();
    void follow(const QUrl& link);
    void choose(const QTreeWidgetItem* row);
    void step(int by);
    void search();
    void showPlace();
    void selectShownPage();

    QUrl m_root;
    std::vector<ManualGroup> m_contents;
    ManualIndex m_index;
    std::vector<Visit> m_history;
    /// Of the shown page in the history.
    int m_place = -1;
    QPushButton* m_back;
    QPushButton* m_forward;
    QLineEdit* m_find;
    QLabel* m_noResults;
    GroupedList* m_list;
    ManualView* m_view;
};

} // namespace heddle::ui
