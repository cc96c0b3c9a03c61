#pragma once

#include "engine/analysis/Schedule.h"
#include "ui/model/Session.h"

#include <QAbstractTableModel>

namespace heddle::ui {

/// One row for each node of the graph on show, at any depth. A cell is worked out when it is asked for.
class NodeModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column : std::uint8_t {
        OrderColumn,
        NameColumn,
        KindColumn,
        SummaryColumn,
        AfterColumn,
        TimeColumn,
        SpreadColumn,
        AddedColumn,
        SlackColumn,
        CriticalColumn,
        FindingsColumn,
        ColumnCount
    };

    explicit NodeModel(Session& session, QObject* parent = nullptr);

    NodeId nodeAt(int row) const { return row >= 0 && row < std::ssize(m_rows) ? m_rows[row].id : NodeId{}; }
    /// -1 if the node has no row.
    int rowOf(NodeId id) const;
    /// Takes the session's present state. Until then the rows may be of nodes that have gone, and show nothing.
    void follow();
    /// Keeps only the nodes that have every word, in their names, kinds or whole kernel names.
    void setFilter(const QString& words);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    void sort(int column, Qt::SortOrder order) override;

private:
    struct Row {
        NodeId id;
        /// In the order that the driver gets the nodes, from 1.
        std::uint32_t place = 0;

        bool operator==(const Row&) const = default;
    };
    struct Tally {
        Severity worst = Severity::Note;
        std::size_t count = 0;
    };

    std::vector<Row> sortedRows() const;
    QString text(const Row& row, NodeIndex index, int column) const;
    std::pair<std::int64_t, QString> sortKey(const Row& row) const;
    const NodeTimes* timesOf(NodeId id) const;
    std::optional<Nanoseconds> timeIn(NodeId id, int column) const;
    void followLaunch();

    Session& m_session;
    std::vector<Row> m_rows;
    std::unordered_map<NodeId, int> m_rowOf;
    std::unordered_map<NodeId, Tally> m_tallies;
    QString m_filter;
    /// For each node of that run, in that launch.
    std::vector<std::optional<NodeSlack>> m_slack;
    std::pair<RunPointer, std::optional<std::size_t>> m_slackOf;
    int m_sortColumn = OrderColumn;
    Qt::SortOrder m_sortOrder = Qt::AscendingOrder;
};

} // namespace heddle::ui
