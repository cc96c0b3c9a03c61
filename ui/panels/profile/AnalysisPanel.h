#pragma once

#include "engine/analysis/report/ReportTable.h"
#include "ui/model/Session.h"
#include "ui/widgets/LazyPanel.h"

class QComboBox;
class QLabel;
class QListWidget;

namespace heddle::ui {

class ReportTableView;

/// The report's tables for the trace on show, one at a time. Choosing a row goes to its node, edge, graph or moment.
class AnalysisPanel : public LazyPanel {
    Q_OBJECT

public:
    explicit AnalysisPanel(Session& session, QWidget* parent = nullptr);

    /// By its name for `heddle screenshot`. False for any other name, or a page that the trace does not have.
    bool showPage(const QString& name);

protected:
    void refresh() override;

private:
    enum class Page : std::uint8_t { Kernels, Edges, Step, Idle, Memory, Ranks, Collectives, About };

    Page page() const;
    void followTrace();
    void showChoices();
    void turnPage();
    /// It runs off the UI thread.
    std::function<ReportTable()> tableMaker() const;
    void display(ReportTable table);

    Session& m_session;
    QListWidget* m_pages;
    QLabel* m_summary;
    QComboBox* m_reach;
    QComboBox* m_grouping;
    QComboBox* m_idleForm;
    ReportTableView* m_table;
    QLabel* m_empty;
    /// What the table on show, or on its way, is of.
    TracePointer m_trace;
    Ref<ObservedGraph> m_graph;
    LatestJob m_job{this};
};

} // namespace heddle::ui
