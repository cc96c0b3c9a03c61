#pragma once

#include "engine/trace/Run.h"

#include <QAbstractTableModel>

namespace heddle::ui {

/// One buffer of a run, and the baseline's of the same name if there is one. The pointers share their runs.
struct BufferPair {
    std::shared_ptr<const BufferContents> current;
    std::shared_ptr<const BufferContents> baseline;
    /// The run's declaration of it, and its reference file if that is at hand. Either may be null.
    std::shared_ptr<const Buffer> declared;
    std::shared_ptr<const BufferContents> reference;

    /// `baseline` is then the buffer before a node, and `current` after it.
    bool isAroundNode = false;

    /// 0 unless it is 2-D.
    std::uint64_t columns() const { return declared ? declared->columns.value_or(0) : 0; }
    /// "17", or the row and the column: "2, 1".
    QString placeOf(std::uint64_t element) const;
};

/// A row for each element that the run holds: its index, its value, and those of baseline and reference.
class BufferTable : public QAbstractTableModel {
public:
    enum Column : std::uint8_t { Index, Value };

    using QAbstractTableModel::QAbstractTableModel;

    void show(BufferPair buffers);
    /// Bit for bit, so a NaN that stays a NaN has not changed.
    bool isChanged(int row) const;
    /// The first changed row after this one, going round the end.
    std::optional<int> nextChanged(int row) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    bool baselineHolds(int row) const;
    bool isMismatch(int row) const;
    bool isBaselineColumn(int column) const { return m_buffers.baseline && column == Value + 1; }
    QString textAt(const QModelIndex& index) const;

    BufferPair m_buffers;
};

} // namespace heddle::ui
