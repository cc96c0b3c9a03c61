#pragma once

#include "engine/analysis/report/ReportTable.h"

#include <QTableView>

namespace heddle::ui {

/// Has the table's shown columns.
class ReportTableModel : public QAbstractTableModel {
public:
    /// A bar's length, from 0 to 1.
    static constexpr int barRole = Qt::UserRole;

    using QAbstractTableModel::QAbstractTableModel;

    const ReportTable& table() const { return m_table; }
    void setTable(ReportTable table);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    void sort(int column, Qt::SortOrder order) override;

private:
    ReportTable m_table;
    std::vector<std::size_t> m_shown;
    std::vector<Qt::Alignment> m_alignments;
    double m_longestBar = 0;
};

/// Shows a ReportTable's rows, sorted by the heading that the user clicks. Its summary is for the owner to show.
class ReportTableView : public QTableView {
    Q_OBJECT

public:
    explicit ReportTableView(QWidget* parent = nullptr);

    /// Keeps the sorting and the scroll position.
    void setTable(ReportTable table);

signals:
    /// By a click or by Enter. `revealRow` goes there.
    void rowChosen(const heddle::RowSubject& subject);

private:
    void resizeEvent(QResizeEvent* event) override;
    void fitColumns();
    void shareWidth();

    ReportTableModel* m_model;
    /// The columns of long texts, with the widths that would show them whole.
    std::vector<std::pair<int, int>> m_longTexts;
};

} // namespace heddle::ui
