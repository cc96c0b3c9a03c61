#pragma once

#include "ui/panels/memory/StepChart.h"

namespace heddle::ui {

/// A row for each attachment, with a bar for each owner and a diamond where the destructor ran.
class OwnerChart : public StepChart {
    Q_OBJECT

public:
    OwnerChart(Session& session, Runner& runner, StepAxis& axis);

    /// Lists the attachments whose node or buffers have `filter` in their names, by node and then by version.
    void refresh(const QString& filter, bool hidesReleased);
    const std::vector<AttachmentId>& rows() const { return m_rows; }
    /// The row that the user picked, until the selection moves on.
    std::optional<AttachmentId> chosen() const { return hasCurrentRows() ? m_chosen : std::nullopt; }
    /// Scrolls to the oldest live attachment of the selected node or buffer.
    void revealSelection();

signals:
    void chosenChanged();

private:
    struct Bar {
        History::Hold hold;
        int lane = 0;
    };
    struct Layout {
        std::vector<Bar> bars;
        int lanes = 0;
    };

    int rowCount() const override { return hasCurrentRows() ? static_cast<int>(m_rows.size()) : 0; }
    int rowHeight(int row) const override;
    void paintRow(QPainter& painter, int row, const QRect& rect) override;
    void choose(int row) override;
    int chosenRow() const override;
    QString provenance() const override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

    const Layout& layoutOf(AttachmentId attachment) const;
    NodeId nodeOf(AttachmentId attachment) const;
    bool isSelected(AttachmentId attachment) const;
    void paintBars(QPainter& painter, const Layout& layout, const QRectF& plot);
    void paintRelease(QPainter& painter, AttachmentId attachment, const QRectF& plot);

    std::vector<AttachmentId> m_rows;
    /// Of the rows that have been on show since the last refresh.
    mutable std::map<AttachmentId, Layout> m_layouts;
    std::optional<AttachmentId> m_chosen;
    AttachmentId m_newest;
    QString m_filter;
};

} // namespace heddle::ui
