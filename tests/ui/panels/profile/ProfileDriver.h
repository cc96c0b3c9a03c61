#pragma once

#include "tests/support/WindowDriver.h"
#include "tests/ui/panels/profile/Server.h"

#include <QLabel>
#include <QTabBar>
#include <QTableView>
#include <QTest>

namespace heddle::test {

/// The real window, with ways to read what it shows of a trace.
class ProfileDriver : public WindowDriver {
public:
    using WindowDriver::WindowDriver;

    void show(Trace trace) {
        session().reset(sealed(std::move(trace)));
        settle();
    }
    void open(const QString& path, const QString& joinedPath = {}) {
        window().open(path, joinedPath);
        settle();
    }
    template <class T>
    T& find(const QString& name) {
        settle();
        return dynamic_cast<T&>(widget(name));
    }
    QString text(const QString& name) { return find<QWidget>(name).property("text").toString(); }
    QString graphName() { return QString::fromStdString(session().document.graph().name.text); }

    /// Of the group that the analysis is in.
    QString currentTab() {
        settle();
        const QTabBar& bar = *tabOf("analysis").first;
        return ui::dockOfTab(window().docks(), bar, bar.currentIndex())->name();
    }
    QStringList row(const QString& table, int row) {
        const QAbstractItemModel* model = find<QTableView>(table).model();
        QStringList cells;
        for (int column = 0; column < model->columnCount(); ++column) {
            cells << model->index(row, column).data().toString();
        }
        return cells;
    }
    /// The row whose first cell has this text, or starts with it.
    void clickRow(const QString& view, const QString& text) {
        auto& items = find<QAbstractItemView>(view);
        const QModelIndex index =
            items.model()
                ->match(items.model()->index(0, 0), Qt::DisplayRole, text, 1, Qt::MatchStartsWith | Qt::MatchRecursive)
                .value(0);
        QVERIFY2(index.isValid(), qPrintable(text));
        items.scrollTo(index);
        click(*items.viewport(), items.visualRect(index).center());
        settle();
    }
};

} // namespace heddle::test
