#pragma once

#include "ui/timeline/TimeScale.h"

namespace heddle::ui {

/// In pixels. Anything narrower joins its neighbours.
inline constexpr double narrowestSpan = 3;

/// Calls `visit(first, last)` for each block between two x coordinates: one span, or a run of narrow ones. The lane's
/// spans are in order and do not overlap. It has size(), startOf(place), endOf(place), and firstEndingAfter(time).
/// O(pixels) searches, however many spans there are.
template <class Spans, class Visit>
void forEachBlock(const Spans& lane, const TimeScale& scale, double left, double right, Visit visit) {
    const auto leftOf = [&](std::size_t place) { return scale.xOf(lane.startOf(place)); };
    const auto rightOf = [&](std::size_t place) { return scale.xOf(lane.endOf(place)); };
    const auto isNarrow = [&](std::size_t place) { return rightOf(place) - leftOf(place) < narrowestSpan; };
    for (std::size_t first = lane.firstEndingAfter(scale.timeAt(left - 1) - Nanoseconds(1));
         first < lane.size() && leftOf(first) < right;) {
        std::size_t last = first + 1;
        while (isNarrow(first) && last < lane.size() && isNarrow(last) && leftOf(last) < right &&
               leftOf(last) - rightOf(last - 1) < narrowestSpan) {
            last = std::max(last + 1, lane.firstEndingAfter(scale.timeAt(leftOf(last) + narrowestSpan)));
        }
        visit(first, last);
        first = last;
    }
}

} // namespace heddle::ui
