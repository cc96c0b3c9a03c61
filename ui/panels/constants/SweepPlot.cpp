#include "ui/panels/constants/SweepPlot.h"

#include "ui/canvas/Drawing.h"
#include "ui/widgets/Focus.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/TextSize.h"

#include <QKeyEvent>

#include <cmath>

namespace heddle::ui {
namespace {

/// Keeps the first and last points, and their labels, inside the axes.
constexpr double sweepInset = 24;
constexpr double sweepCardWidth = 340;

QString pointText(const std::string& constant, const SweepPoint& point) {
    QStringList lines{qt(constant + " = " + toText(point.value))};
    if (point.time) {
        lines << SweepPlot::tr("Median %1").arg(qt(point.time->median))
              << SweepPlot::tr("p5 to p95: %1").arg(qt(formatSpread(*point.time)));
    }
    if (point.method) {
        lines << SweepPlot::tr("Update method: %1").arg(qt(methodName(*point.method)));
    }
    if (!point.problem.empty()) {
        lines << (point.time ? QString() : SweepPlot::tr("Not run. ")) + qt(point.problem).left(300);
    }
    return lines.join('\n');
}

QString tickText(Nanoseconds time) {
    const int unit = time.count() == 0 ? 0 : std::min(static_cast<int>(std::log10(time.count())) / 3, 3);
    const double number = static_cast<double>(time.count()) / std::pow(1000, unit);
    return time.count() == 0 ? "0" : QString::number(number) + QStringList{" ns", " µs", " ms", " s"}.at(unit);
}

} // namespace

SweepPlot::SweepPlot() : Plot("sweepPlot", tr("Launch time over the sweep"), {72, 16, 16, 26}) {
    setFocusPolicy(Qt::StrongFocus);
    addFocusRing(this);
    scaleTimes();
}

void SweepPlot::plot(Data data) {
    m_data = std::move(data);
    scaleTimes();
    pick(m_picked && *m_picked < m_data.points.size() ? m_picked : std::nullopt);
}

void SweepPlot::scaleTimes() {
    double lowest = HUGE_VAL;
    double highest = 1000;
    for (const SweepPoint& point : m_data.points) {
        if (point.time) {
            lowest = std::min(lowest, std::max(1.0, static_cast<double>(point.time->low.count())));
            highest = std::max(highest, static_cast<double>(point.time->high.count()));
        }
    }
    const bool isLogarithmic = m_data.spacing == Spacing::Geometric && highest / lowest > 30;
    const double decade = std::pow(10, std::floor(std::log10(isLogarithmic ? lowest : highest / 4)));
    const double decades = highest / 4 / decade;
    const Nanoseconds step(std::llround(decade * (decades <= 1 ? 1 : decades <= 2 ? 2 : decades <= 5 ? 5 : 10)));
    m_ticks = {Nanoseconds(isLogarithmic ? std::llround(decade) : 0)};
    while (static_cast<double>(m_ticks.back().count()) < highest) {
        m_ticks.push_back(isLogarithmic ? m_ticks.back() * 10 : m_ticks.back() + step);
    }
}

double SweepPlot::xOf(const Number& value) const {
    const auto scaled = [&](const Number& number) {
        return m_data.spacing == Spacing::Geometric ? std::log(toDouble(number)) : toDouble(number);
    };
    const auto [first, last] = std::minmax({scaled(m_data.values.front()), scaled(m_data.values.back())});
    const double share = first == last ? 0.5 : (scaled(value) - first) / (last - first);
    return plotArea().left() + sweepInset + (plotArea().width() - 2 * sweepInset) * share;
}

double SweepPlot::yOf(Nanoseconds time) const {
    const auto scaled = [&](Nanoseconds each) {
        const auto count = static_cast<double>(each.count());
        return m_ticks.front().count() == 0 ? count : std::log(std::max(count, 1.0));
    };
    const double share = (scaled(time) - scaled(m_ticks.front())) / (scaled(m_ticks.back()) - scaled(m_ticks.front()));
    return plotArea().bottom() - plotArea().height() * share;
}

QPointF SweepPlot::placeOf(const SweepPoint& point) const {
    return {xOf(point.value), point.time ? yOf(point.time->median) : plotArea().bottom() - 9};
}

void SweepPlot::paintAxes(QPainter& painter) const {
    const QRectF area = plotArea();
    const bool hasTimes = std::ranges::any_of(m_data.points, [](const auto& point) { return point.time.has_value(); });
    for (const Nanoseconds tick : std::span(m_ticks).first(hasTimes ? m_ticks.size() : 1)) {
        paintLevel(painter, static_cast<int>(yOf(tick)), tickText(tick));
    }
    const double foot = area.bottom() + spacing::tight;
    QRectF previous(spacing::normal, foot, area.left() - 3 * spacing::normal, forText(20));
    painter.setPen(colours().text);
    painter.drawText(previous.adjusted(0, 0, spacing::normal, 0), Qt::AlignVCenter,
                     painter.fontMetrics().elidedText(qt(m_data.constant), Qt::ElideRight, forText(52)));
    painter.setPen(colours().dim);
    for (const Number& value : m_data.values) {
        const QString text = qt(toText(value));
        const double width = painter.fontMetrics().horizontalAdvance(text) + spacing::margin;
        if (const QRectF box(xOf(value) - width / 2, foot, width, forText(20)); !box.intersects(previous)) {
            painter.drawText(box, Qt::AlignCenter, text);
            painter.fillRect(QRectF(std::floor(xOf(value)), area.bottom(), 1, spacing::tight), colours().line);
            previous = box;
        }
    }
}

void SweepPlot::paintCurve(QPainter& painter) const {
    QPolygonF band;
    QPolygonF line;
    const auto flush = [&] {
        painter.setPen(QPen(withAlpha(colours().accent, 0.25), 1));
        painter.setBrush(withAlpha(colours().accent, 0.2));
        painter.drawPolygon(std::exchange(band, {}));
        painter.setPen(QPen(colours().accent, 1.5));
        painter.drawPolyline(std::exchange(line, {}));
    };
    for (const SweepPoint& point : m_data.points) {
        if (point.time) {
            line << placeOf(point);
            band.append({xOf(point.value), yOf(point.time->high)});
            band.prepend({xOf(point.value), yOf(point.time->low)});
        } else {
            flush();
        }
    }
    flush();
    painter.setPen(Qt::NoPen);
    painter.setBrush(colours().accent);
    const double radius = m_data.values.size() > 100 ? 1.5 : 3;
    for (const SweepPoint& point : m_data.points) {
        if (point.problem.empty()) {
            painter.drawEllipse(placeOf(point), radius, radius);
        } else {
            paintIcon(painter, QRectF(placeOf(point) - QPointF(7, 7), QSizeF(14, 14)), point.time ? "warning" : "error",
                      point.time ? colours().warning : colours().fault);
        }
    }
}

void SweepPlot::paintCard(QPainter& painter, const SweepPoint& point) const {
    const QPointF place = placeOf(point);
    const QRectF area = plotArea();
    painter.fillRect(QRectF(std::floor(place.x()), area.top(), 1, area.height()), withAlpha(colours().dim, 0.6));
    const QString text = pointText(m_data.constant, point);
    const QMarginsF padding(10, 6, 10, 6);
    QRectF card =
        QFontMetricsF(painter.font())
            .boundingRect(QRectF(0, 0, std::min(sweepCardWidth, width() - 24.0), height()), Qt::TextWordWrap, text) +
        padding;
    const bool fitsRight = place.x() + spacing::margin + card.width() < width();
    card.moveLeft(std::max(2.0, fitsRight ? place.x() + spacing::margin : place.x() - spacing::margin - card.width()));
    card.moveTop(std::max(2.0, std::min(place.y() - card.height() / 2, area.bottom() - card.height())));
    drawPlate(painter, card, spacing::radius, colours().card, colours().line);
    painter.setPen(colours().text);
    painter.drawText((card - padding).adjusted(0, 0, 1, 0), Qt::TextWordWrap, text);
}

void SweepPlot::paint(QPainter& painter) {
    paintAxes(painter);
    paintCurve(painter);
    if (m_picked) {
        paintCard(painter, m_data.points[*m_picked]);
    }
}

void SweepPlot::pick(std::optional<std::size_t> index) {
    m_picked = index;
    setAccessibleDescription(index ? pointText(m_data.constant, m_data.points[*index]) : QString());
    update();
}

void SweepPlot::mouseMoveEvent(QMouseEvent* event) {
    const auto nearest = std::ranges::min_element(
        m_data.points, {}, [&](const SweepPoint& point) { return std::abs(xOf(point.value) - event->position().x()); });
    if (nearest != m_data.points.end()) {
        pick(nearest - m_data.points.begin());
    }
}

void SweepPlot::leaveEvent(QEvent* /*event*/) {
    pick(std::nullopt);
}

void SweepPlot::keyPressEvent(QKeyEvent* event) {
    const std::size_t count = m_data.points.size();
    if (count == 0 || (event->key() != Qt::Key_Left && event->key() != Qt::Key_Right)) {
        QWidget::keyPressEvent(event);
        return;
    }
    const bool rises = toDouble(m_data.values.front()) <= toDouble(m_data.values.back());
    const std::size_t step = (event->key() == Qt::Key_Right) == rises ? 1 : count - 1;
    pick(m_picked ? (*m_picked + step) % count : 0);
}

} // namespace heddle::ui
