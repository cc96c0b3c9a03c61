#pragma once

#include "ui/widgets/Theme.h"

#include <QAbstractScrollArea>

#include <functional>

namespace heddle::ui {

/// Painted rows, each with a caption on its left. It scrolls by rows, so it measures and paints only those on show.
class RowChart : public QAbstractScrollArea {
public:
    explicit RowChart(QWidget* parent = nullptr);

    /// The width of the captions.
    int gutter() const;
    /// In the viewport. Empty if the row is not on show.
    QRect rectOfRow(int row) const;

protected:
    virtual int rowCount() const = 0;
    virtual int rowHeight(int row) const = 0;
    /// What is left of the viewport for rows.
    virtual QRect rowArea() const = 0;
    virtual void paintFrame(QPainter& painter) = 0;
    virtual void paintRow(QPainter& painter, int row, const QRect& rect) = 0;
    virtual void choose(int row) = 0;
    virtual int chosenRow() const = 0;

    /// After the rows have changed. A view that was at its end stays there if `keepsEnd`.
    virtual void relayout(bool keepsEnd);
    void scrollToRow(int row);
    int rowAt(QPoint point) const;
    /// While painting: a tooltip for this place, and what a click there does in place of choosing the row.
    void addSpot(const QRectF& place, QString tip, std::function<void()> click = {});
    static void drawText(QPainter& painter, const QRectF& box, const QString& text, TextStyle style,
                         const QColor& colour, Qt::Alignment alignment = Qt::AlignLeft);
    /// A rounded bar with its label inside, as far as that fits.
    static void drawBar(QPainter& painter, const QRectF& bar, const QColor& colour, const QString& label);

    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    bool viewportEvent(QEvent* event) override;

private:
    struct Spot {
        QRectF place;
        QString tip;
        std::function<void()> click;
    };

    /// The row to have at the top, so that this one is the last to fit.
    int topRowFor(int last) const;
    const Spot* spotAt(QPointF point) const;

    std::vector<Spot> m_spots;
    int m_wheel = 0;
};

} // namespace heddle::ui
