#include "ui/panels/profile/AnalysisPanel.h"

#include "ui/canvas/Drawing.h"
#include "ui/model/LatestJob.h"
#include "ui/model/Observed.h"
#include "ui/panels/profile/Analyses.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Widgets.h"

#include <QComboBox>
#include <QFileDialog>
#include <QHeaderView>
#include <QListWidget>
#include <QScrollBar>
#include <QStyledItemDelegate>
#include <QTableView>

namespace heddle::ui {
namespace {

class BarCells : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        constexpr int figureWidth = 92;
        QStyledItemDelegate::paint(painter, option, index);
        if (const double share = index.data(TableModel::barRole).toDouble(); share > 0) {
            const double room = option.rect.width() - figureWidth - spacing::margin;
            painter->save();
            painter->setRenderHint(QPainter::Antialiasing);
            drawPlate(*painter,
                      QRectF(option.rect.left() + spacing::margin, option.rect.center().y() - 2,
                             std::max(room * share, 2.0), 5),
                      2.5, colours().accent);
            painter->restore();
        }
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
      m_job(new LatestJob(this)),
      m_pages(new QListWidget),
      m_summary(makeLabel({}, TextStyle::Small, Role::Dim)),
      m_reach(makeAnalysisChoice("analysis.reach", tr("Totals of"), {tr("This graph"), tr("Whole program")})),
      m_grouping(makeAnalysisChoice("analysis.grouping", tr("Group kernels"),
                                    {tr("By family"), tr("By short name"), tr("By full name")})),
      m_idleForm(makeAnalysisChoice("analysis.idleForm", tr("List idle time"), {tr("By cause"), tr("Each period")})),
      m_choose(makeButton(tr("Choose a file…"), "analysis.choose")),
      m_model(new TableModel(this)),
      m_table(new QTableView),
      m_empty(makeLabel({}, TextStyle::Body, Role::Dim)) {
    identify(this, "analysisPanel", tr("Analysis"));
    identify(m_pages, "analysis.pages", tr("Analyses"));
    m_pages->addItems({tr("Kernels"), tr("PDL edges"), tr("Idle time"), tr("Memory by graph"),
                       tr("Against another file"), tr("About this file")});
    m_pages->setCurrentRow(0);
    m_pages->setFixedWidth(168);
    m_pages->setStyleSheet("QListView::item { padding: 5px 6px; border-radius: 6px; }");
    m_empty->setObjectName("analysis.empty");
    m_empty->setAlignment(Qt::AlignCenter);
    m_empty->setWordWrap(true);
    setUpTable();
    setFocusProxy(m_pages);

    auto* right = columnLayout(nullptr, {}, 2, {makeHeader(), {m_table, 1}, {m_empty, 1}});
    rowLayout(this, {spacing::normal, spacing::normal, spacing::normal, 0}, spacing::margin, {m_pages, {right, 1}});

    connect(m_pages, &QListWidget::currentRowChanged, this, &AnalysisPanel::turnPage);
    connect(&session.trace, &TraceState::loaded, this, &LazyPanel::invalidate);
    connect(&session.trace, &TraceState::runChanged, this, [this] {
        const bool isOfOneGraph = page() == Page::Kernels || page() == Page::Edges || page() == Page::Against;
        if (isOfOneGraph && (m_run != m_session.trace.run() || m_graph != m_session.document.graphIndex())) {
            invalidate();
        }
    });
    connect(&session.document, &DocumentState::opened, this, [this] {
        m_otherFile.clear();
        const bool isTimed = m_session.document.observed() && !m_session.document.observed()->spans.empty();
        m_pages->setCurrentRow(
            static_cast<int>(isTimed || !m_session.document.observed() ? Page::Kernels : Page::About));
        turnPage();
    });
    turnPage();
}

QLayout* AnalysisPanel::makeHeader() {
    m_summary->setObjectName("analysis.summary");
    m_summary->setWordWrap(true);
    m_summary->setIndent(spacing::normal);
    m_summary->setMinimumHeight(spacing::rowHeight);
    auto* header = rowLayout(nullptr, {}, spacing::normal, {{m_summary, 1}});
    for (QComboBox* choice : {m_reach, m_grouping, m_idleForm}) {
        header->addWidget(choice);
        connect(choice, &QComboBox::currentIndexChanged, this, &AnalysisPanel::turnPage);
    }
    header->addWidget(m_choose);
    connect(m_choose, &QPushButton::clicked, this, [this] {
        const QString file =
            QFileDialog::getOpenFileName(this, tr("Compare with"), folderForQt(m_session.document.folder()),
                                         tr("Recordings and traces (*.hrec *.json *.gz);;All files (*)"));
        if (!file.isEmpty()) {
            compareWith(file);
        }
    });
    return header;
}

void AnalysisPanel::setUpTable() {
    identify(m_table, "analysis.table", tr("Analysis table"));
    m_table->setModel(m_model);
    m_table->setItemDelegate(new BarCells(m_table));
    m_table->setSelectionBehavior(QAbstractItemView::SelectRows);
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    m_table->setShowGrid(false);
    // A heading keeps this much room for its sorting arrow.
    m_table->setStyleSheet("QTableView::item { padding-right: 18px; }");
    m_table->setWordWrap(false);
    m_table->setTabKeyNavigation(false);
    m_table->verticalHeader()->hide();
    m_table->verticalHeader()->setDefaultSectionSize(spacing::rowHeight - 2);
    m_table->horizontalHeader()->setHighlightSections(false);
    m_table->setSortingEnabled(true);
    connect(m_table, &QTableView::clicked, this, &AnalysisPanel::reveal);
    connect(m_table, &QTableView::activated, this, &AnalysisPanel::reveal);
}

AnalysisPanel::Page AnalysisPanel::page() const {
    return static_cast<Page>(std::max(m_pages->currentRow(), 0));
}

bool AnalysisPanel::showPage(const QString& name) {
    const auto row = QStringList{"kernels", "edges", "idle", "graph-memory", "against", "about"}.indexOf(name);
    if (row >= 0) {
        m_pages->setCurrentRow(static_cast<int>(row));
    }
    return row >= 0;
}

void AnalysisPanel::compareWith(const FilePath& file) {
    m_otherFile = file;
    showPage("against");
    turnPage();
}

void AnalysisPanel::turnPage() {
    m_reach->setVisible(page() == Page::Kernels && observedGraphOf(m_session) != nullptr);
    m_grouping->setVisible(page() == Page::Kernels);
    m_idleForm->setVisible(page() == Page::Idle);
    m_choose->setVisible(page() == Page::Against);
    m_table->horizontalHeader()->setVisible(page() != Page::About);
    m_table->horizontalHeader()->setSortIndicator(-1, Qt::DescendingOrder);
    m_job->cancel();
    m_run.reset();
    display({tr("Working it out…")});
    invalidate();
}

std::function<Table()> AnalysisPanel::tableMaker() const {
    const AnalysisSubject subject{m_session.document.observed(), shownGraphOf(m_session), m_session.trace.run()};
    switch (page()) {
    case Page::Kernels:
        return std::bind_front(kernelsTable, subject, static_cast<KernelGrouping>(m_grouping->currentIndex()),
                               m_reach->currentIndex() == 1);
    case Page::Edges:
        return std::bind_front(edgesTable, subject);
    case Page::Idle:
        return std::bind_front(idleTable, subject, m_idleForm->currentIndex() == 0);
    case Page::Memory:
        return std::bind_front(memoryTable, subject);
    case Page::Against:
        return std::bind_front(comparisonTable, subject, m_otherFile);
    case Page::About:
        break;
    }
    return std::bind_front(sourceTable, subject);
}

void AnalysisPanel::refresh() {
    if (!m_session.document.observed()) {
        return;
    }
    m_run = m_session.trace.run();
    m_graph = m_session.document.graphIndex();
    m_job->start(tableMaker(), [this, trace = m_session.document.observed()](Table table) {
        table.trace = trace;
        display(std::move(table));
    });
}

void AnalysisPanel::display(Table table) {
    const bool hasRows = !table.rows.empty();
    m_summary->setText(hasRows ? table.summary : QString());
    m_empty->setText(table.summary);
    m_empty->setVisible(!hasRows);
    m_table->setVisible(hasRows);
    const int scrolled = m_table->verticalScrollBar()->value();
    m_model->replace(std::move(table));
    QHeaderView* header = m_table->horizontalHeader();
    m_model->sort(header->sortIndicatorSection(), header->sortIndicatorOrder());
    for (int column = 0; column < m_model->columnCount(); ++column) {
        const int width = m_model->table().columns[column].width;
        header->setSectionResizeMode(column, width == 0 ? QHeaderView::Stretch : QHeaderView::Interactive);
        if (width != 0) {
            header->resizeSection(column, width);
        }
    }
    m_table->verticalScrollBar()->setValue(scrolled);
}

void AnalysisPanel::reveal(const QModelIndex& index) {
    // A table of a trace that has since grown names positions that may have moved.
    if (const auto go = m_model->table().rows[index.row()].reveal;
        go && m_model->table().trace == m_session.document.observed()) {
        go(m_session);
    }
}

} // namespace heddle::ui
