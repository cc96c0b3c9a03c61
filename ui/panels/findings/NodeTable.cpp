#include "ui/panels/findings/NodeTable.h"

#include "ui/model/Observed.h"
#include "ui/panels/findings/NodeModel.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/TextSize.h"
#include "ui/widgets/Widgets.h"

#include <QHeaderView>
#include <QLineEdit>
#include <QMouseEvent>
#include <QPainter>
#include <QScopedValueRollback>

namespace heddle::ui {

NodeTable::NodeTable(Session& session, QWidget* parent)
    : QTableView(parent),
      m_session(session),
      m_model(new NodeModel(session, this)),
      m_empty(new EmptyMessage({}, {}, viewport())) {
    identify(this, "nodeTable", tr("Nodes"));
    keepCellsOnOneLine(this);
    setModel(m_model);
    setSelectionBehavior(SelectRows);
    setShowGrid(false);
    // A heading keeps this much room for its sorting arrow.
    setStyleSheet("QTableView::item { padding-right: 18px; }");
    setWordWrap(false);
    setMouseTracking(true);
    setTabKeyNavigation(false);
    verticalHeader()->hide();
    setHorizontalScrollMode(ScrollPerPixel);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setSortIndicator(NodeModel::OrderColumn, Qt::AscendingOrder);
    setSortingEnabled(true);
    followTextSize(this, [this] {
        constexpr std::array<int, NodeModel::ColumnCount> widths{64, 160, 112, 0, 130, 124, 148, 130, 88, 100, 84};
        verticalHeader()->setDefaultSectionSize(forText(spacing::rowHeight));
        for (int column = 0; column < NodeModel::ColumnCount; ++column) {
            setColumnWidth(column, forText(widths.at(column)));
        }
        fitColumns();
    });
    connect(&session.document, &DocumentState::changed, this, &NodeTable::followSession);
    connect(&session.findings, &FindingsState::changed, this, &NodeTable::followSession);
    connect(&session.trace, &TraceState::runChanged, this, &NodeTable::followSession);
    connect(&session.trace, &TraceState::launchChanged, this, &NodeTable::followSession);
    connect(&session.selection, &SelectionState::changed, this, &NodeTable::followSelection);
    connect(&session.selection, &SelectionState::hoverChanged, viewport(), qOverload<>(&QWidget::update));
    connect(m_model, &NodeModel::modelReset, this, &NodeTable::followSelection);
}

void NodeTable::followSession() {
    if (isVisible()) {
        m_model->follow();
        showWhatIsKnown();
    }
}

void NodeTable::setFilter(const QString& words) {
    m_filter = words.trimmed();
    m_model->setFilter(words);
    showWhatIsKnown();
    // The scroll bars are those of the old rows until then.
    executeDelayedItemsLayout();
    updateGeometries();
    const int row = m_filter.isEmpty() ? std::max(currentIndex().row(), 0) : bestMatch();
    scrollTo(m_model->index(row, NodeModel::OrderColumn), m_filter.isEmpty() ? PositionAtCenter : PositionAtTop);
}

int NodeTable::bestMatch() const {
    const Topology& topology = m_session.document.topology();
    const auto named = topology.indexOf(NodeName(utf8(m_filter)));
    return named ? std::max(m_model->rowOf(topology.node(*named).id), 0) : 0;
}

void NodeTable::selectBestMatch() {
    setCurrentIndex(m_model->index(bestMatch(), NodeModel::NameColumn));
    setFocus();
}

/// What a node does takes the width that the figures leave, and keeps enough to be read. In a column the time comes
/// before it. The icon tells the kind too, so that is the first to give way.
void NodeTable::fitColumns() {
    QHeaderView& header = *horizontalHeader();
    setColumnHidden(NodeModel::KindColumn, m_session.document.isReadOnly() || width() < forText(1400));
    header.moveSection(header.visualIndex(NodeModel::TimeColumn),
                       width() < forText(640) ? NodeModel::KindColumn : NodeModel::TimeColumn);
    const int others = header.length() - columnWidth(NodeModel::SummaryColumn);
    setColumnWidth(NodeModel::SummaryColumn, std::max(viewport()->width() - others, forText(200)));
}

void NodeTable::showWhatIsKnown() {
    const bool isReadOnly = m_session.document.isReadOnly();
    const bool isTimed = !isReadOnly || m_session.trace.run();
    setColumnHidden(NodeModel::AfterColumn, !knowsEdges(m_session));
    for (int column = NodeModel::TimeColumn; column <= NodeModel::CriticalColumn; ++column) {
        setColumnHidden(column, !isTimed || (column >= NodeModel::SlackColumn && !knowsEdges(m_session)));
    }
    fitColumns();
    if (m_session.document.topology().size() != 0) {
        m_empty->setMessage(tr("No node matches"), tr("Every word must be in a node's name, kind or kernel."));
    } else if (isReadOnly) {
        m_empty->setMessage(tr("No nodes"), tr("There is no graph here, or it is empty."));
    } else {
        m_empty->setMessage(tr("No nodes yet"), tr("Drag one from the palette, or double-click the canvas."));
    }
    m_empty->setVisible(m_model->rowCount() == 0);
}

void NodeTable::followSelection() {
    if (!isVisible() || m_isSyncing) {
        return;
    }
    std::set<int> rows;
    for (const NodeId id : m_session.selection.get().nodes) {
        rows.insert(m_model->rowOf(id));
    }
    rows.erase(-1);
    QItemSelection selection;
    for (const int row : rows) {
        const bool continues = !selection.empty() && selection.back().bottom() + 1 == row;
        const int top = continues ? selection.takeLast().top() : row;
        selection.select(m_model->index(top, 0), m_model->index(row, NodeModel::ColumnCount - 1));
    }
    const QScopedValueRollback syncing(m_isSyncing, true);
    if (!rows.empty() && !rows.contains(currentIndex().row())) {
        selectionModel()->setCurrentIndex(m_model->index(*rows.begin(), NodeModel::NameColumn),
                                          QItemSelectionModel::NoUpdate);
    }
    selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect);
}

void NodeTable::selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) {
    QTableView::selectionChanged(selected, deselected);
    if (m_isSyncing) {
        return;
    }
    Selection selection;
    for (const QItemSelectionRange& range : selectionModel()->selection()) {
        for (int row = range.top(); row <= range.bottom(); ++row) {
            selection.nodes.insert(m_model->nodeAt(row));
        }
    }
    const QScopedValueRollback syncing(m_isSyncing, true);
    m_session.selection.reveal(std::move(selection));
}

void NodeTable::showEvent(QShowEvent* event) {
    QTableView::showEvent(event);
    followSession();
    followSelection();
    if (!m_session.selection.get().nodes.empty()) {
        executeDelayedItemsLayout();
        scrollTo(currentIndex(), PositionAtCenter);
    }
}

void NodeTable::resizeEvent(QResizeEvent* event) {
    QTableView::resizeEvent(event);
    m_empty->setGeometry(viewport()->rect());
    fitColumns();
}

void NodeTable::paintEvent(QPaintEvent* event) {
    if (const int row = m_model->rowOf(m_session.selection.hovered()); row >= 0) {
        QPainter(viewport())
            .fillRect(0, rowViewportPosition(row), viewport()->width(), rowHeight(row),
                      mix(colours().card, colours().text, 0.07));
    }
    QTableView::paintEvent(event);
}

void NodeTable::mouseMoveEvent(QMouseEvent* event) {
    m_session.selection.hover(m_model->nodeAt(rowAt(event->pos().y())));
    QTableView::mouseMoveEvent(event);
}

/// Typing finds a node by its name, whichever column was clicked last.
void NodeTable::keyPressEvent(QKeyEvent* event) {
    if (!event->text().isEmpty() && event->text().front().isLetterOrNumber()) {
        selectionModel()->setCurrentIndex(m_model->index(std::max(currentIndex().row(), 0), NodeModel::NameColumn),
                                          QItemSelectionModel::NoUpdate);
    }
    QTableView::keyPressEvent(event);
}

void NodeTable::leaveEvent(QEvent* event) {
    m_session.selection.hover({});
    QTableView::leaveEvent(event);
}

QWidget* makeNodePanel(Session& session) {
    constexpr NodeIndex maxWithoutFilter = 12;
    auto* panel = new QWidget;
    auto* table = new NodeTable(session);
    auto* header = new QWidget;
    auto* filter = new QLineEdit;
    identify(filter, "nodeFilter", NodeTable::tr("Filter the nodes"));
    filter->setPlaceholderText(NodeTable::tr("Filter by any part of a name or kernel"));
    filter->setMaximumWidth(360);
    QLabel* count = makeLabel({}, TextStyle::Small, Role::Dim);
    count->setObjectName("nodeCount");
    rowLayout(header, {spacing::margin, 6, spacing::margin, 0}, 12, {{filter, 1}, count, Spring{}});
    header->hide();
    columnLayout(panel, {}, 0, {header, {table, 1}});
    panel->setFocusProxy(table);

    QObject::connect(filter, &QLineEdit::textChanged, table, &NodeTable::setFilter);
    QObject::connect(filter, &QLineEdit::returnPressed, table, &NodeTable::selectBestMatch);
    QObject::connect(&session.document, &DocumentState::opened, filter, &QLineEdit::clear);
    const auto follow = [=, &session] {
        const NodeIndex nodes = session.document.topology().size();
        header->setVisible(nodes > maxWithoutFilter || !filter->text().isEmpty());
        count->setText((filter->text().isEmpty() ? QString() : grouped(table->model()->rowCount()) + " of ") +
                       countOf(nodes, "node"));
    };
    QObject::connect(&session.document, &DocumentState::changed, panel, follow);
    QObject::connect(filter, &QLineEdit::textChanged, panel, follow);
    return panel;
}

} // namespace heddle::ui
