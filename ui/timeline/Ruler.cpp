#include "ui/timeline/Ruler.h"

#include <cmath>

namespace heddle::ui {
namespace {

Nanoseconds snappedTime(QPointF point, const DrawList& list, const TimeScale& scale) {
    constexpr double snapPixels = 6;
    Nanoseconds time = scale.timeAt(std::clamp(point.x(), scale.left(), scale.right()));
    double nearest = snapPixels;
    for (const Block& block : list.blocks) {
        if (point.y() < block.box.top() || point.y() > block.box.bottom()) {
            continue;
        }
        const PdlStamps stamps = block.entry().stamps();
        const Nanoseconds start = block.range.start;
        for (const Nanoseconds mark : {start, block.range.end, stamps.trigger.value_or(start),
                                       stamps.waitStart.value_or(start), stamps.waitEnd.value_or(start)}) {
            if (const double distance = std::abs(scale.xOf(mark) - point.x()); distance < nearest) {
                nearest = distance;
                time = mark;
            }
        }
    }
    return time;
}

} // namespace

void Ruler::drag(QPointF from, QPointF to, const Track& track, const DrawList& list, const TimeScale& scale) {
    const Nanoseconds first = m_start ? *m_start : m_start.emplace(snappedTime(from, list, scale));
    const Nanoseconds last = snappedTime(to, list, scale);
    m_range = {std::min(first, last), std::max(first, last)};
    if (track.hasUnmeasuredGaps()) {
        const auto [start, end] = std::ranges::min(
            track.extents, {}, [&](TimeRange launch) { return std::max(launch.start - first, first - launch.end); });
        m_range = {std::clamp(m_range->start, start, end), std::clamp(m_range->end, start, end)};
    }
}

} // namespace heddle::ui
