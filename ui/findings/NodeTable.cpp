#include "ui/findings/NodeTable.h"

#include "ui/findings/NodeModel.h"
#include "ui/theme/Widgets.h"

#include <QHeaderView>
#include <QMouseEvent>
#include <QPainter>
#include <QScopedValueRollback>

namespace heddle::ui {

NodeTable::NodeTable(Session& session, QWidget* parent)
    : QTableView(parent),
      m_session(session),
      m_model(new NodeModel(session, this)),
      m_empty(new EmptyMessage(tr("No nodes yet"), tr("Drag one from the palette, or double-click the canvas."),
                               viewport())) {
    identify(this, "nodeTable", tr("Nodes"));
    setModel(m_model);
    setSelectionBehavior(SelectRows);
    setShowGrid(false);
    setWordWrap(false);
    setMouseTracking(true);
    setTabKeyNavigation(false);
    verticalHeader()->hide();
    verticalHeader()->setDefaultSectionSize(spacing::rowHeight);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setSortIndicator(NodeModel::OrderColumn, Qt::AscendingOrder);
    setSortingEnabled(true);
    constexpr std::array<int, NodeModel::ColumnCount> widths{64, 190, 110, 0, 0, 124, 150, 110, 90};
    for (int column = 0; column < NodeModel::ColumnCount; ++column) {
        if (widths.at(column) == 0) {
            horizontalHeader()->setSectionResizeMode(column, QHeaderView::Stretch);
        } else {
            setColumnWidth(column, widths.at(column));
        }
    }
    for (const auto signal : {&Session::documentChanged, &Session::findingsChanged, &Session::runChanged}) {
        connect(&session, signal, this, &NodeTable::followSession);
    }
    connect(&session, &Session::selectionChanged, this, &NodeTable::followSelection);
    connect(&session, &Session::hoverChanged, viewport(), qOverload<>(&QWidget::update));
    connect(m_model, &NodeModel::modelReset, this, &NodeTable::followSelection);
}

void NodeTable::followSession() {
    if (isVisible()) {
        m_model->follow();
        m_empty->setVisible(m_model->rowCount() == 0);
    }
}

void NodeTable::followSelection() {
    if (!isVisible() || m_isSyncing) {
        return;
    }
    std::set<int> rows;
    for (const NodeId id : m_session.selection().nodes) {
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
    m_session.reveal(std::move(selection));
}

void NodeTable::showEvent(QShowEvent* event) {
    QTableView::showEvent(event);
    followSession();
    followSelection();
}

void NodeTable::resizeEvent(QResizeEvent* event) {
    QTableView::resizeEvent(event);
    m_empty->setGeometry(viewport()->rect());
}

void NodeTable::paintEvent(QPaintEvent* event) {
    if (const int row = m_model->rowOf(m_session.hovered()); row >= 0) {
        QPainter(viewport())
            .fillRect(0, rowViewportPosition(row), viewport()->width(), rowHeight(row),
                      mix(colours().card, colours().text, 0.07));
    }
    QTableView::paintEvent(event);
}

void NodeTable::mouseMoveEvent(QMouseEvent* event) {
    m_session.hover(m_model->nodeAt(rowAt(event->pos().y())));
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
    m_session.hover({});
    QTableView::leaveEvent(event);
}

} // namespace heddle::ui
