#include "ui/panels/buffers/BufferTable.h"

#include "engine/analysis/BufferChange.h"
#include "engine/trace/Summary.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Text.h"

namespace heddle::ui {

QString BufferPair::placeOf(std::uint64_t element) const {
    return columns() == 0 ? QString::number(element)
                          : QString("%1, %2").arg(element / columns()).arg(element % columns());
}

void BufferTable::show(BufferPair buffers) {
    beginResetModel();
    m_buffers = std::move(buffers);
    endResetModel();
}

bool BufferTable::baselineHolds(int row) const {
    return m_buffers.baseline && std::cmp_less(row, heldElements(*m_buffers.baseline));
}

bool BufferTable::isMismatch(int row) const {
    if (!m_buffers.reference || std::cmp_greater_equal(row, heldElements(*m_buffers.reference))) {
        return false;
    }
    const Buffer element{.type = m_buffers.current->type, .count = 1, .tolerance = m_buffers.declared->tolerance};
    const std::size_t start = row * element.size().value;
    return compareElements(element, std::string_view(m_buffers.current->bytes).substr(start),
                           std::string_view(m_buffers.reference->bytes).substr(start))
               .mismatches != 0;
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
    if (parent.isValid() || !m_buffers.current) {
        return 0;
    }
    return static_cast<int>(std::min(heldElements(*m_buffers.current), BufferContents::maxImageElements));
}

int BufferTable::columnCount(const QModelIndex& parent) const {
    if (parent.isValid()) {
        return 0;
    }
    return 2 + (m_buffers.baseline ? 1 : 0) + (m_buffers.reference ? 1 : 0);
}

QString BufferTable::textAt(const QModelIndex& index) const {
    if (index.column() == Index) {
        return m_buffers.placeOf(index.row());
    }
    if (index.column() == Value) {
        return qt(formatElement(*m_buffers.current, index.row()));
    }
    const BufferContents& other = isBaselineColumn(index.column()) ? *m_buffers.baseline : *m_buffers.reference;
    return std::cmp_less(index.row(), heldElements(other)) ? qt(formatElement(other, index.row())) : "—";
}

QVariant BufferTable::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const bool marked = index.column() == Value && isChanged(index.row());
    const bool isWrong = index.column() == Value && isMismatch(index.row());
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
        return isWrong ? colours().fault : marked ? colours().accent : colours().text;
    case Qt::DecorationRole:
        return isWrong ? severityIcon(Severity::Error) : marked ? themedIcon("dot", &Colours::accent) : QVariant();
    case Qt::AccessibleDescriptionRole:
        return isWrong ? tr("differs from the reference") : marked ? qt(spell(BufferChange::Changed)) : QVariant();
    default:
        return {};
    }
}

QVariant BufferTable::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole) {
        return {};
    }
    if (m_buffers.isAroundNode) {
        return QStringList{"Index", "After", "Before"}.value(section);
    }
    return QStringList{"Index", "Value", isBaselineColumn(section) ? "Baseline" : "Reference", "Reference"}.value(
        section);
}

} // namespace heddle::ui
