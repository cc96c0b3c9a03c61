#include "ui/panels/profile/AnalysisPanel.h"

#include "engine/analysis/report/GraphTables.h"
#include "engine/analysis/report/JobTables.h"
#include "engine/analysis/report/MemoryTables.h"
#include "engine/analysis/report/StepTable.h"
#include "engine/analysis/report/TraceTables.h"
#include "ui/model/RevealRow.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/FlowLayout.h"
#include "ui/widgets/Panes.h"
#include "ui/widgets/ReportTableView.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/TextSize.h"
#include "ui/widgets/Widgets.h"

#include <QComboBox>
#include <QHeaderView>
#include <QListWidget>

namespace heddle::ui {
namespace {

constexpr std::size_t maxIdlePeriods = 10'000;
constexpr std::size_t maxCollectiveRows = 10'000;

/// A list beside the table, and a row of tabs above it.
class AnalysisPageList : public QListWidget {
    void resizeEvent(QResizeEvent* event) override {
        const auto* panes = qobject_cast<QSplitter*>(parentWidget()->parentWidget());
        if (const bool isAbove = panes->orientation() == Qt::Vertical; isAbove != isWrapping()) {
            setFlow(isAbove ? LeftToRight : TopToBottom);
            setWrapping(isAbove);
            setResizeMode(Adjust);
        }
        QListWidget::resizeEvent(event);
    }
};

QComboBox* makeAnalysisChoice(const QString& objectName, const QString& accessibleName, const QStringList& choices) {
    auto* box = new QComboBox;
    identify(box, objectName, accessibleName);
    box->addItems(choices);
    return box;
}

} // namespace

AnalysisPanel::AnalysisPanel(Session& session, QWidget* parent)
    : LazyPanel(parent),
      m_session(session),
      m_pages(new AnalysisPageList),
      m_summary(makeLabel({}, TextStyle::Small, Role::Dim)),
      m_reach(makeAnalysisChoice("analysis.reach", tr("Totals of"), {tr("This graph"), tr("Whole program")})),
      m_grouping(makeAnalysisChoice("analysis.grouping", tr("Group kernels"),
                                    {tr("By family"), tr("By short name"), tr("By full name")})),
      m_idleForm(makeAnalysisChoice("analysis.idleForm", tr("List idle time"), {tr("By cause"), tr("Each period")})),
      m_table(new ReportTableView),
      m_empty(makeLabel({}, TextStyle::Body, Role::Dim)) {
    identify(this, "analysisPanel", tr("Analysis"));
    identify(m_pages, "analysis.pages", tr("Analyses"));
    identify(m_table, "analysis.table", tr("Analysis table"));
    m_pages->addItems({tr("Kernels"), tr("PDL edges"), tr("Step"), tr("Idle time"), tr("Memory by graph"), tr("Ranks"),
                       tr("Collectives"), tr("About this file")});
    m_pages->setCurrentRow(0);
    m_pages->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_pages->setStyleSheet("QListView::item { padding: 5px 6px; border-radius: 6px; }");
    m_summary->setObjectName("analysis.summary");
    m_summary->setWordWrap(true);
    m_summary->setIndent(spacing::normal);
    m_summary->setMinimumHeight(spacing::rowHeight);
    m_empty->setObjectName("analysis.empty");
    m_empty->setAlignment(Qt::AlignCenter);
    m_empty->setWordWrap(true);
    setFocusProxy(m_pages);

    auto* header = flowLayout(nullptr, {}, spacing::normal, {{m_summary, 1}, m_reach, m_grouping, m_idleForm});
    constexpr QMargins margins(spacing::normal, spacing::normal, spacing::normal, 0);
    auto* right = columnLayout(nullptr, margins, 2, {header, {m_table, 1}, {m_empty, 1}});
    rowLayout(this, {}, 0,
              {new Panes{{widgetWith(rowLayout(nullptr, margins, 0, {m_pages})), 160, 0, 1},
                         {widgetWith(right), 400, 1, 6}}});

    for (QComboBox* choice : {m_reach, m_grouping, m_idleForm}) {
        connect(choice, &QComboBox::currentIndexChanged, this, &AnalysisPanel::turnPage);
    }
    connect(m_pages, &QListWidget::currentRowChanged, this, &AnalysisPanel::turnPage);
    connect(m_table, &ReportTableView::rowChosen, this, [this](const RowSubject& subject) {
        // A table that is being replaced names positions that may have moved.
        if (!isOutdated() && !m_job.isBusy()) {
            revealRow(m_session, subject);
        }
    });
    connect(&session.trace, &TraceState::runChanged, this, &AnalysisPanel::followTrace);
    connect(&session.document, &DocumentState::opened, this, [this] {
        const bool isUntimed = m_session.document.isReadOnly() && m_session.trace.get()->spans.empty();
        const Page timed = isJob(*m_session.trace.get()) ? Page::Ranks : Page::Kernels;
        m_pages->setCurrentRow(static_cast<int>(isUntimed ? Page::About : timed));
        turnPage();
    });
    turnPage();
}

AnalysisPanel::Page AnalysisPanel::page() const {
    return static_cast<Page>(std::max(m_pages->currentRow(), 0));
}

bool AnalysisPanel::showPage(const QString& name) {
    const auto row =
        QStringList{"kernels", "edges", "step", "idle", "graph-memory", "ranks", "collectives", "about"}.indexOf(name);
    const bool exists = row >= 0 &&
                        ((name != "idle" && name != "step") || m_session.trace.get()->knowsTimeBetweenLaunches()) &&
                        ((name != "ranks" && name != "collectives") || isJob(*m_session.trace.get()));
    if (exists) {
        m_pages->setCurrentRow(static_cast<int>(row));
    }
    return exists;
}

void AnalysisPanel::followTrace() {
    const bool isOfOneGraph = page() == Page::Kernels || page() == Page::Edges;
    if (m_trace != m_session.trace.get() || (isOfOneGraph && m_graph != m_session.trace.graph())) {
        invalidate();
    }
}

void AnalysisPanel::showChoices() {
    const bool hasOneClock = m_session.trace.get()->knowsTimeBetweenLaunches();
    m_pages->setRowHidden(static_cast<int>(Page::Step), !hasOneClock);
    m_pages->setRowHidden(static_cast<int>(Page::Idle), !hasOneClock);
    for (const Page ofJob : {Page::Ranks, Page::Collectives}) {
        m_pages->setRowHidden(static_cast<int>(ofJob), !isJob(*m_session.trace.get()));
    }
    m_reach->setVisible(page() == Page::Kernels && hasOneClock && m_session.trace.graph());
    m_grouping->setVisible(page() == Page::Kernels && hasOneClock);
    m_idleForm->setVisible(page() == Page::Idle);
}

void AnalysisPanel::turnPage() {
    m_table->horizontalHeader()->setVisible(page() != Page::About);
    m_table->horizontalHeader()->setSortIndicator(-1, Qt::DescendingOrder);
    m_job.cancel();
    display({utf8(tr("Working it out…"))});
    invalidate();
}

std::function<ReportTable()> AnalysisPanel::tableMaker() const {
    switch (page()) {
    case Page::Kernels: {
        const bool isWhole = !m_reach->isHidden() && m_reach->currentIndex() == 1;
        return [trace = m_trace, graph = isWhole ? Ref<ObservedGraph>{} : m_graph,
                grouping = static_cast<KernelGrouping>(m_grouping->currentIndex())] {
            return kernelTable(*trace, totalsByKernel(*trace, graph, grouping));
        };
    }
    case Page::Edges:
        return [trace = m_trace, graph = m_graph] {
            const RunPointer run = runOf(trace, graph);
            return run ? overlapTable(*run, rankedOverlaps(analyse(*run))) : ReportTable{"There is no graph."};
        };
    case Page::Step:
        return [trace = m_trace] { return stepTable(stepsOf(*trace, idlePeriodsOf(*trace))); };
    case Page::Idle:
        return [trace = m_trace, byCause = m_idleForm->currentIndex() == 0] {
            const std::vector<IdlePeriod> periods = idlePeriodsOf(*trace);
            return byCause ? idleCauseTable(*trace, periods) : idlePeriodTable(*trace, periods, maxIdlePeriods);
        };
    case Page::Memory:
        return [trace = m_trace] { return graphMemoryTable(*trace, memoryUseOf(*trace)); };
    case Page::Ranks:
        return [trace = m_trace] { return rankTable(jobTimesOf(*trace)); };
    case Page::Collectives:
        return [trace = m_trace] { return collectiveTable(*trace, jobTimesOf(*trace), maxCollectiveRows); };
    case Page::About:
        break;
    }
    return [trace = m_trace] { return aboutTable(*trace); };
}

void AnalysisPanel::refresh() {
    m_trace = m_session.trace.get();
    m_graph = m_session.trace.graph();
    showChoices();
    m_job.start(tableMaker(), [this](ReportTable table) { display(std::move(table)); });
}

void AnalysisPanel::display(ReportTable table) {
    const bool hasRows = !table.rows.empty();
    m_summary->setText(hasRows ? qt(table.summary) : QString());
    m_empty->setText(qt(table.summary));
    m_empty->setVisible(!hasRows);
    m_table->setVisible(hasRows);
    m_table->setTable(std::move(table));
}

} // namespace heddle::ui
