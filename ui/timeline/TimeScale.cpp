#include "ui/timeline/TimeScale.h"

#include <algorithm>
#include <cmath>

namespace heddle::ui {
namespace {

constexpr double leastShown = 50;
/// About ten days: beyond it a double no longer counts single nanoseconds.
constexpr double maxShown = 1e15;
constexpr double leastTickGap = 96;

double tickStep(double least) {
    const double decade = std::pow(10, std::floor(std::log10(std::max(least, 1.0))));
    for (const double multiple : {1.0, 2.0, 5.0}) {
        if (decade * multiple >= least) {
            return decade * multiple;
        }
    }
    return decade * 10;
}

} // namespace

void TimeScale::setPixels(double left, double right) {
    m_left = left;
    m_right = std::max(right, left + 1);
}

void TimeScale::setLength(Nanoseconds length) {
    const bool fitted = m_shown >= m_length;
    m_length = std::clamp(static_cast<double>(length.count()), leastShown, maxShown);
    show(m_start, fitted ? m_length : m_shown);
}

void TimeScale::show(TimeRange range, double margin) {
    const auto length = static_cast<double>(range.length().count());
    show(static_cast<double>(range.start.count()) - length * margin, length * (1 + 2 * margin));
}

void TimeScale::show(double start, double shown) {
    m_shown = std::clamp(shown, leastShown, m_length);
    m_start = std::clamp(start, 0.0, m_length - m_shown);
}

void TimeScale::zoom(double factor, double x) {
    const double share = (x - m_left) / (m_right - m_left);
    const double shown = std::clamp(m_shown / factor, leastShown, m_length);
    show(m_start + (m_shown - shown) * share, shown);
}

Nanoseconds TimeScale::timeAt(double x) const {
    return Nanoseconds(std::llround(m_start + (x - m_left) * perPixel()));
}

std::vector<TimeScale::Tick> TimeScale::ticks(TimeRange range) const {
    constexpr std::array units{"ns", "µs", "ms", "s"};
    const double step = tickStep(leastTickGap * perPixel());
    const double left = m_start - static_cast<double>(range.start.count());
    const double right = std::min(left + m_shown, static_cast<double>(range.length().count()));
    const int unit = std::min(static_cast<int>(std::log10(std::max(right, 1.0))) / 3, 3);
    const int decimals = std::max(0, 3 * unit - static_cast<int>(std::log10(step * 1.01)));
    std::vector<Tick> ticks;
    for (auto count = std::llround(std::ceil(std::max(left, 0.0) / step));; ++count) {
        const double time = static_cast<double>(count) * step;
        if (time > right) {
            return ticks;
        }
        ticks.push_back({m_left + (time - left) / perPixel(),
                         QString::number(time / std::pow(1000, unit), 'f', decimals) + ' ' + units.at(unit)});
    }
}

} // namespace heddle::ui
