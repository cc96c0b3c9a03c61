#include "ui/buffers/BufferTable.h"

#include "engine/analysis/BufferChange.h"
#include "ui/theme/Icons.h"
#include "ui/theme/Text.h"

namespace heddle::ui {

void BufferTable::show(BufferPair buffers) {
    beginResetModel();
    m_buffers = std::move(buffers);
    endResetModel();
}

bool BufferTable::baselineHolds(int row) const {
    return m_buffers.baseline && std::cmp_less(row, heldElements(*m_buffers.baseline));
}

bool BufferTable::isChanged(int row) const {
    if (!baselineHolds(row)) {
        return m_buffers.baseline != nullptr;
    }
    const BufferContents& now = *m_buffers.current;
    const BufferContents& before = *m_buffers.baseline;
    if (now.type != before.type) {
        return elementOf(now, row) != elementOf(before, row);
    }
    const std::size_t size = sizeOf(now.type).value;
    return now.bytes.compare(row * size, size, before.bytes, row * size, size) != 0;
}

std::optional<int> BufferTable::nextChanged(int row) const {
    for (int step = 1, rows = rowCount(); step <= rows; ++step) {
        if (isChanged((row + step) % rows)) {
            return (row + step) % rows;
        }
    }
    return std::nullopt;
}

int BufferTable::rowCount(const QModelIndex& parent) const {
    return parent.isValid() || !m_buffers.current ? 0 : static_cast<int>(heldElements(*m_buffers.current));
}

int BufferTable::columnCount(const QModelIndex& parent) const {
    if (parent.isValid()) {
        return 0;
    }
    return m_buffers.baseline ? 3 : 2;
}

QString BufferTable::textAt(const QModelIndex& index) const {
    if (index.column() == Index) {
        return QString::number(index.row());
    }
    if (index.column() == Value) {
        return qt(formatElement(*m_buffers.current, index.row()));
    }
    return baselineHolds(index.row()) ? qt(formatElement(*m_buffers.baseline, index.row())) : "—";
}

QVariant BufferTable::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const bool marked = index.column() == Value && isChanged(index.row());
    switch (role) {
    case Qt::DisplayRole:
    case Qt::ToolTipRole:
        return textAt(index);
    case Qt::TextAlignmentRole:
        return (Qt::AlignRight | Qt::AlignVCenter).toInt();
    case Qt::ForegroundRole:
        if (index.column() != Value) {
            return colours().dim;
        }
        return marked ? colours().accent : colours().text;
    case Qt::DecorationRole:
        return marked ? themedIcon("dot", &Colours::accent) : QVariant();
    case Qt::AccessibleDescriptionRole:
        return marked ? qt(spell(BufferChange::Changed)) : QVariant();
    default:
        return {};
    }
}

QVariant BufferTable::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole) {
        return {};
    }
    return QStringList{"Index", "Value", "Baseline"}.value(section);
}

} // namespace heddle::ui
