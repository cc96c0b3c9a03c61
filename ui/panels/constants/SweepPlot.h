#pragma once

#include "engine/analysis/Sweep.h"
#include "ui/widgets/Plot.h"

namespace heddle::ui {

/// Launch time against a constant: the median, in a band from p5 to p95. The pointer or the arrow keys pick a point.
class SweepPlot : public Plot {
public:
    struct Data {
        std::string constant;
        /// All that are planned, so that the axis stays still while points arrive.
        std::vector<Number> values;
        Spacing spacing = Spacing::Linear;
        std::vector<SweepPoint> points;
    };

    SweepPlot();

    void plot(Data data);

private:
    void paint(QPainter& painter) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void scaleTimes();
    double xOf(const Number& value) const;
    double yOf(Nanoseconds time) const;
    QPointF placeOf(const SweepPoint& point) const;
    void pick(std::optional<std::size_t> index);
    void paintAxes(QPainter& painter) const;
    void paintCurve(QPainter& painter) const;
    void paintCard(QPainter& painter, const SweepPoint& point) const;

    Data m_data;
    /// The first and the last are the ends of the axis. It is logarithmic unless it starts at zero.
    std::vector<Nanoseconds> m_ticks;
    std::optional<std::size_t> m_picked;
};

} // namespace heddle::ui
