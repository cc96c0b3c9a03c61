#include "ui/widgets/ReportTableView.h"

#include "ui/widgets/Text.h"
#include "ui/widgets/TextSize.h"
#include "ui/widgets/Theme.h"

#include <QHeaderView>
#include <QPainter>
#include <QScrollBar>
#include <QStyledItemDelegate>

#include <algorithm>
#include <cmath>

namespace heddle::ui {
namespace {

/// Beside its bar, a figure keeps this much room.
constexpr int barFigureWidth = 92;

class BarDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        QStyledItemDelegate::paint(painter, option, index);
        if (const double share = index.data(ReportTableModel::barRole).toDouble(); share > 0) {
            const double room = option.rect.width() - forText(barFigureWidth) - spacing::margin;
            painter->save();
            painter->setRenderHint(QPainter::Antialiasing);
            painter->setPen(Qt::NoPen);
            painter->setBrush(colours().accent);
            painter->drawRoundedRect(QRectF(option.rect.left() + spacing::margin, option.rect.center().y() - 2,
                                            std::max(room * share, 2.0), 5),
                                     2.5, 2.5);
            painter->restore();
        }
    }
};

QString cellText(const Cell& cell) {
    const auto* count = std::get_if<std::uint64_t>(&cell.value);
    return count != nullptr ? QLocale(QLocale::English).toString(static_cast<qulonglong>(*count)) : qt(cell.text());
}

} // namespace

void ReportTableModel::setTable(ReportTable table) {
    beginResetModel();
    m_table = std::move(table);
    m_shown = m_table.shownColumns();
    m_alignments.clear();
    for (const std::size_t column : m_shown) {
        m_alignments.push_back((m_table.isNumeric(column) ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter);
    }
    m_longestBar = 0;
    for (const ReportTable::Row& row : m_table.rows) {
        if (m_table.mainColumn) {
            m_longestBar = std::max(m_longestBar, std::abs(row.cells[*m_table.mainColumn].number().value_or(0)));
        }
    }
    endResetModel();
}

int ReportTableModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_table.rows.size());
}

int ReportTableModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_shown.size());
}

QVariant ReportTableModel::data(const QModelIndex& index, int role) const {
    constexpr qsizetype longestShown = 300;
    constexpr qsizetype longestTip = 2000;
    if (!index.isValid()) {
        return {};
    }
    const std::size_t column = m_shown[index.column()];
    const Cell& cell = m_table.rows[index.row()].cells[column];
    switch (role) {
    case Qt::DisplayRole:
        return oneLine(cellText(cell).left(longestShown));
    case Qt::ToolTipRole:
        return cell.number() || !cell.isKnown() ? QString() : plainToolTip(cellText(cell).left(longestTip));
    case Qt::TextAlignmentRole:
        return m_alignments[index.column()].toInt();
    case barRole:
        return column == m_table.mainColumn && m_longestBar > 0
                   ? QVariant(std::abs(cell.number().value_or(0)) / m_longestBar)
                   : QVariant();
    default:
        return {};
    }
}

QVariant ReportTableModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount()) {
        return {};
    }
    switch (role) {
    case Qt::DisplayRole:
        return qt(m_table.columns[m_shown[section]].title);
    case Qt::ToolTipRole:
        return plainToolTip(qt(m_table.columns[m_shown[section]].help));
    case Qt::TextAlignmentRole:
        return m_alignments[section].toInt();
    default:
        return {};
    }
}

void ReportTableModel::sort(int column, Qt::SortOrder order) {
    if (column >= 0 && column < columnCount()) {
        beginResetModel();
        m_table.sortBy(m_shown[column], order == Qt::DescendingOrder);
        endResetModel();
    }
}

ReportTableView::ReportTableView(QWidget* parent) : QTableView(parent), m_model(new ReportTableModel(this)) {
    QTableView::setModel(m_model);
    setItemDelegate(new BarDelegate(this));
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    setShowGrid(false);
    // A heading keeps this much room for its sorting arrow.
    setStyleSheet("QTableView::item { padding-right: 18px; }");
    setWordWrap(false);
    setTabKeyNavigation(false);
    verticalHeader()->hide();
    setHorizontalScrollMode(ScrollPerPixel);
    followTextSize(this, [this] {
        verticalHeader()->setDefaultSectionSize(forText(spacing::rowHeight - 2));
        fitColumns();
    });
    // Columns are fitted to this many rows, however long the table is.
    horizontalHeader()->setResizeContentsPrecision(50);
    horizontalHeader()->setMinimumSectionSize(64);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setSortIndicator(-1, Qt::DescendingOrder);
    setSortingEnabled(true);
    for (const auto signal : {&QAbstractItemView::clicked, &QAbstractItemView::activated}) {
        connect(this, signal, this, [this](const QModelIndex& index) {
            // A copy, since going there may replace the table.
            const RowSubject subject = m_model->table().rows[index.row()].subject;
            emit rowChosen(subject);
        });
    }
}

void ReportTableView::setTable(ReportTable table) {
    const int scrolled = verticalScrollBar()->value();
    m_model->setTable(std::move(table));
    m_model->sort(horizontalHeader()->sortIndicatorSection(), horizontalHeader()->sortIndicatorOrder());
    fitColumns();
    verticalScrollBar()->setValue(scrolled);
}

/// Figures and short labels get the width that they need, and the long texts share the rest.
void ReportTableView::fitColumns() {
    constexpr int headingPadding = 34;
    constexpr int barWidth = 190;
    QHeaderView* header = horizontalHeader();
    std::vector<int> textWidths(m_model->columnCount());
    for (int column = 0; column < m_model->columnCount(); ++column) {
        const QModelIndex first = m_model->index(0, column);
        const QString title = m_model->headerData(column, Qt::Horizontal, Qt::DisplayRole).toString();
        const int width = std::max({sizeHintForColumn(column) + spacing::normal,
                                    QFontMetrics(fontOf(TextStyle::Small)).horizontalAdvance(title) + headingPadding,
                                    first.data(ReportTableModel::barRole).isValid() ? forText(barWidth) : 0});
        header->setSectionResizeMode(column, QHeaderView::Interactive);
        header->resizeSection(column, width);
        textWidths[column] = (first.data(Qt::TextAlignmentRole).toInt() & Qt::AlignLeft) != 0 ? width : 0;
    }
    m_longTexts.clear();
    for (int column = 0; column < m_model->columnCount(); ++column) {
        if (2 * textWidths[column] > std::ranges::max(textWidths)) {
            m_longTexts.emplace_back(column, textWidths[column]);
        }
    }
    shareWidth();
}

/// A text keeps enough to be read, even if the table must then scroll sideways.
void ReportTableView::shareWidth() {
    constexpr int leastText = 170;
    int spare = viewport()->width() - horizontalHeader()->length();
    for (const auto& [column, whole] : m_longTexts) {
        spare += columnWidth(column);
    }
    auto left = static_cast<int>(m_longTexts.size());
    for (const auto& [column, whole] : m_longTexts) {
        setColumnWidth(column, std::max(spare / left--, std::min(whole, forText(leastText))));
        spare -= columnWidth(column);
    }
}

void ReportTableView::resizeEvent(QResizeEvent* event) {
    QTableView::resizeEvent(event);
    shareWidth();
}

} // namespace heddle::ui
