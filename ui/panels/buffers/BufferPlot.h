#pragma once

#include "ui/panels/buffers/BufferTable.h"
#include "ui/widgets/Plot.h"

namespace heddle::ui {

/// A whole buffer against its index, over its baseline and reference. Elements that share a pixel show as a range.
class BufferPlot : public Plot {
    Q_OBJECT

public:
    BufferPlot() : Plot("bufferPlot", tr("Plot of the buffer"), {76, 14, 16, 24}) {}

    void plot(const BufferPair& buffers);
    void mark(std::optional<std::uint64_t> element);

signals:
    void picked(std::uint64_t element);

private:
    /// Equal slices of `count` elements. One that holds nothing finite is left out of the line.
    struct Series {
        QString legend;
        QColor Colours::* colour = nullptr;
        std::uint64_t count = 0;
        std::vector<ValueRange> slices;
    };

    void addSeries(const BufferContents* contents, const QString& legend, QColor Colours::* colour);
    double xOf(double element) const;
    double yOf(double value) const;
    std::vector<QPolygonF> linesOf(const Series& series) const;
    void paintAxes(QPainter& painter) const;
    void paintSeries(QPainter& painter, const Series& series) const;
    void paint(QPainter& painter) override;
    void mouseMoveEvent(QMouseEvent* event) override;

    /// This run's comes first.
    std::vector<Series> m_series;
    std::uint64_t m_count = 0;
    ValueRange m_range;
    std::optional<std::uint64_t> m_marked;
};

} // namespace heddle::ui
