#include "ui/panels/buffers/BufferPlot.h"

#include "engine/analysis/BufferChange.h"
#include "ui/widgets/TextSize.h"

#include <QMouseEvent>

#include <cmath>
#include <set>

namespace heddle::ui {
namespace {

constexpr int labelHeight = 16;
constexpr std::size_t maxDots = 64;

bool isPlottable(const ValueRange& range) {
    return std::isfinite(range.lowest) && std::isfinite(range.highest) && range.lowest <= range.highest;
}

ValueRange joined(const std::optional<ValueRange>& range, const ValueRange& other) {
    return range ? ValueRange{std::min(range->lowest, other.lowest), std::max(range->highest, other.highest)} : other;
}

QString axisText(double value) {
    const bool readsBestWhole = std::abs(value) >= 1e3 && std::abs(value) < 1e7;
    return readsBestWhole ? QString::number(value, 'f', 0) : QString::number(value, 'g', 4);
}

} // namespace

void BufferPlot::addSeries(const BufferContents* contents, const QString& legend, QColor Colours::* colour) {
    if (contents == nullptr) {
        return;
    }
    Series series{legend, colour, contents->count, contents->buckets};
    if (series.slices.empty()) {
        series.count = heldElements(*contents);
        for (std::uint64_t index = 0; index < series.count; ++index) {
            const double value = toDouble(elementOf(*contents, index));
            series.slices.push_back({value, value});
        }
    }
    m_series.push_back(std::move(series));
}

void BufferPlot::plot(const BufferPair& buffers) {
    m_series.clear();
    addSeries(buffers.current.get(), buffers.isAroundNode ? tr("— after") : tr("— this run"), &Colours::accent);
    addSeries(buffers.baseline.get(), buffers.isAroundNode ? tr("— before") : tr("— baseline"), &Colours::dim);
    addSeries(buffers.reference.get(), tr("— reference"), &Colours::good);
    m_count = 0;
    std::optional<ValueRange> range;
    for (const Series& series : m_series) {
        m_count = std::max(m_count, series.count);
        for (const ValueRange& slice : series.slices) {
            range = isPlottable(slice) ? joined(range, slice) : range;
        }
    }
    m_range = range.value_or(ValueRange{});
    mark(std::nullopt);
}

void BufferPlot::mark(std::optional<std::uint64_t> element) {
    m_marked = element;
    update();
}

double BufferPlot::xOf(double element) const {
    return plotArea().left() + plotArea().width() * (m_count <= 1 ? 0.5 : element / static_cast<double>(m_count - 1));
}

double BufferPlot::yOf(double value) const {
    // Halves, since the difference of two finite numbers may not be finite.
    const double height = m_range.highest / 2 - m_range.lowest / 2;
    return plotArea().bottom() - plotArea().height() * (height == 0 ? 0.5 : (value / 2 - m_range.lowest / 2) / height);
}

/// Each line runs out along the highest values and back along the lowest.
std::vector<QPolygonF> BufferPlot::linesOf(const Series& series) const {
    const std::size_t slices = series.slices.size();
    const std::size_t columns = std::min(slices, static_cast<std::size_t>(std::max(plotArea().width(), 2.0)));
    std::vector<QPolygonF> lines;
    bool broken = true;
    for (std::size_t column = 0; column < columns; ++column) {
        std::optional<ValueRange> range;
        for (std::size_t slice = column * slices / columns; slice < (column + 1) * slices / columns; ++slice) {
            range = isPlottable(series.slices[slice]) ? joined(range, series.slices[slice]) : range;
        }
        if (std::exchange(broken, !range) && range) {
            lines.emplace_back();
        }
        if (range) {
            const double share = static_cast<double>(column) / std::max(static_cast<double>(columns - 1), 1.0);
            const double x = xOf(share * static_cast<double>(series.count - 1));
            lines.back().append({x, yOf(range->highest)});
            lines.back().prepend({x, yOf(range->lowest)});
        }
    }
    return lines;
}

void BufferPlot::paintSeries(QPainter& painter, const Series& series) const {
    const QColor colour = colours().*series.colour;
    for (const QPolygonF& line : linesOf(series)) {
        // A wide antialiased pen takes seconds on noisy data; a thin one, out and back, looks as strong.
        painter.setPen(QPen(colour, 1));
        painter.setBrush(withAlpha(colour, 0.4));
        painter.drawPolygon(line);
        if (series.count <= maxDots || line.size() == 2) {
            painter.setBrush(colour);
            for (const QPointF& point : line) {
                painter.drawEllipse(point, 2, 2);
            }
        }
    }
}

void BufferPlot::paintAxes(QPainter& painter) const {
    const QRectF area = plotArea();
    const bool zeroIsInside =
        area.top() + forText(labelHeight) < yOf(0) && yOf(0) < area.bottom() - forText(labelHeight);
    const double middle =
        zeroIsInside && m_range.lowest < m_range.highest ? 0 : m_range.lowest / 2 + m_range.highest / 2;
    for (const double value : std::set{m_range.lowest, middle, m_range.highest}) {
        paintLevel(painter, static_cast<int>(yOf(value)), axisText(value));
    }
    const QRectF foot(area.left(), area.bottom(), area.width(), height() - area.bottom());
    const bool hasRoom = foot.width() > forText(80) * static_cast<double>(m_series.size() + 1);
    if (m_count > 1 && (m_series.size() == 1 || hasRoom)) {
        painter.drawText(foot, Qt::AlignLeft | Qt::AlignVCenter, "0");
        painter.drawText(foot, Qt::AlignRight | Qt::AlignVCenter, QString::number(m_count - 1));
    }
    const double legendWidth = forText(80);
    double x = foot.center().x() - legendWidth * static_cast<double>(m_series.size()) / 2;
    for (const Series& series : m_series.size() > 1 ? m_series : std::span<const Series>()) {
        painter.setPen(colours().*series.colour);
        painter.drawText(QRectF(x, foot.top(), legendWidth, foot.height()), Qt::AlignCenter, series.legend);
        x += legendWidth;
    }
}

void BufferPlot::paint(QPainter& painter) {
    paintAxes(painter);
    // This run's is painted last, over the others.
    for (std::size_t index = 1; index <= m_series.size(); ++index) {
        paintSeries(painter, m_series[index % m_series.size()]);
    }
    if (m_marked) {
        const QRectF area = plotArea();
        painter.fillRect(QRectF(std::floor(xOf(static_cast<double>(*m_marked))), area.top(), 1, area.height()),
                         colours().text);
    }
}

void BufferPlot::mouseMoveEvent(QMouseEvent* event) {
    if (m_count != 0 && event->buttons().testFlag(Qt::LeftButton)) {
        const double share = std::clamp((event->position().x() - plotArea().left()) / plotArea().width(), 0.0, 1.0);
        emit picked(std::llround(share * static_cast<double>(m_count - 1)));
    }
}

} // namespace heddle::ui
