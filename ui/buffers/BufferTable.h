#pragma once

#include "engine/recording/Recording.h"

#include <QAbstractTableModel>

namespace heddle::ui {

/// One buffer of a run, and the baseline's of the same name if there is one. The pointers share their runs.
struct BufferPair {
    std::shared_ptr<const BufferContents> current;
    std::shared_ptr<const BufferContents> baseline;
};

/// A row for each element that the run holds: its index, its value and, with a baseline, the value there.
class BufferTable : public QAbstractTableModel {
public:
    enum Column : std::uint8_t { Index, Value, Baseline };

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
    QString textAt(const QModelIndex& index) const;

    BufferPair m_buffers;
};

} // namespace heddle::ui
