#pragma once

#include "ui/model/Session.h"

#include <QAbstractTableModel>

namespace heddle::ui {

struct TableCell {
    QString text;
    /// What it sorts by. A cell without one sorts by its text.
    std::optional<double> number;
};
TableCell timeCell(Nanoseconds time);
/// With its sign.
TableCell changeCell(Nanoseconds change);
TableCell bytesCell(std::optional<Bytes> size);
TableCell countCell(std::uint64_t count);
TableCell shareCell(Nanoseconds part, Nanoseconds whole);

struct TableColumn {
    QString title;
    QString help;
    /// Zero shares what is left, and is for text. The others are for figures.
    int width = 0;
};

struct TableRow {
    std::vector<TableCell> cells;
    /// Goes to what the row is about. It may be empty.
    std::function<void(Session&)> reveal;
};

/// A finished analysis in words, which any thread may make.
struct Table {
    /// What the rows come to or, if there are none, why not.
    QString summary;
    std::vector<TableColumn> columns;
    std::vector<TableRow> rows;
    /// The column whose numbers are also drawn as bars.
    std::optional<int> barColumn;
    /// What it was made from.
    TracePointer trace;
};

class TableModel : public QAbstractTableModel {
    Q_OBJECT

public:
    /// A bar's length, from 0 to 1.
    static constexpr int barRole = Qt::UserRole;

    using QAbstractTableModel::QAbstractTableModel;

    const Table& table() const { return m_table; }
    void replace(Table table);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    void sort(int column, Qt::SortOrder order) override;

private:
    int alignmentOf(int column) const;

    Table m_table;
    double m_longestBar = 0;
};

} // namespace heddle::ui
