#pragma once

#include "ui/panels/profile/Table.h"
#include "ui/widgets/LazyPanel.h"

class QComboBox;
class QLabel;
class QListWidget;
class QPushButton;
class QTableView;

namespace heddle::ui {

class LatestJob;

/// The analyses of a trace, one table at a time. Choosing a row goes to its node, edge or moment.
class AnalysisPanel : public LazyPanel {
    Q_OBJECT

public:
    explicit AnalysisPanel(Session& session, QWidget* parent = nullptr);

    /// kernels, edges, idle, graph-memory, against or about. False for any other name.
    bool showPage(const QString& name);
    void compareWith(const FilePath& file);

protected:
    void refresh() override;

private:
    enum class Page : std::uint8_t { Kernels, Edges, Idle, Memory, Against, About };

    Page page() const;
    QLayout* makeHeader();
    void setUpTable();
    void turnPage();
    std::function<Table()> tableMaker() const;
    void display(Table table);
    void reveal(const QModelIndex& index);

    Session& m_session;
    LatestJob* m_job;
    QListWidget* m_pages;
    QLabel* m_summary;
    QComboBox* m_reach;
    QComboBox* m_grouping;
    QComboBox* m_idleForm;
    QPushButton* m_choose;
    TableModel* m_model;
    QTableView* m_table;
    QLabel* m_empty;
    FilePath m_otherFile;
    /// What the table on show, or on its way, was asked of.
    RunPointer m_run;
    std::size_t m_graph = 0;
};

} // namespace heddle::ui
